"""The editor's speed in Chromium, on frames of 1,000 boxes: python -m benchmarks.editor [--frames N].

Each pointer event is sent as soon as the frame before it is rendered, with the browser's frame limit off. A
redraw is the whole time from one rendered frame to the next: handlers, painting, layout, rasterising, and any
wait for the compositor. The next frame is timed from the key press to the rendered picture, boxes and list.
The frame that is left is saved and submitted after that.
"""

import argparse
import os
import random
import shutil
import sys
from collections.abc import Iterator
from typing import Any

import cv2
import django
import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.annotation_scale import crowd
from benchmarks.figures import Figure, report
from benchmarks.product import product
from vision.simulation.crowd import random_frame

BOXES = 1000
MOVES = 200
BACKEND = "django.contrib.auth.backends.ModelBackend"
# A message posted in an animation frame arrives once that frame has been rendered.
PROBE = """async () => {
    window.editor = (await import("/static/js/editor/page.js")).editor;
    const rendered = () => new Promise((resolve) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(0);
    }));
    window.timeEach = async (count, act) => {
        const times = [];
        for (let step = 0; step < count; step++) {
            const start = performance.now();
            act(step);
            await rendered();
            times.push(performance.now() - start);
        }
        return times;
    };
    addEventListener("keydown", ({ timeStamp }) => {
        window.opened = new Promise((resolve) => editor.addEventListener("open", async () => {
            await rendered();
            resolve(performance.now() - timeStamp);
        }, { once: true }));
    }, true);
}"""
DRAG = """([count, x, y]) => timeEach(count, (step) => document.querySelector("#stage").dispatchEvent(
    new PointerEvent("pointermove", {
        pointerId: 1, pointerType: "mouse", clientX: x + 10 + step % 40, clientY: y + 10 + step % 30,
    }),
))"""
ZOOM = """([count, x, y]) => timeEach(count, (step) => document.querySelector("#stage").dispatchEvent(
    new WheelEvent("wheel", { clientX: x, clientY: y, deltaY: step % 40 < 20 ? -20 : 20 }),
))"""


def prepare(frames: int) -> tuple[str, str]:
    """Makes frames that are labelled but not handed in. Returns an annotator's session and first page."""
    from django.test import Client

    from accounts.models import User
    from annotation.creating import create_frames
    from annotation.datasets.images import store_still
    from annotation.models import Dataset, Frame

    rng = random.Random(0)
    dataset = Dataset.objects.create(name="Crowd", gold_percent=0, double_percent=0)
    stills = (cv2.imencode(".jpg", random_frame(seed)[0])[1].tobytes() for seed in range(2 * frames + 2))
    made = [Frame(name=f"{n}.jpg", **store_still(still, False).fields) for n, still in enumerate(stills)]
    labels: list[Any] = [crowd(rng, BOXES) for _ in made]
    create_frames(dataset, made, labels)
    dataset.frames.update(state=Frame.State.WAITING)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_user("annotator", roles=["annotator"]), BACKEND)
    return client.session.session_key or "", client.post("/api/queue/next/").json()["url"]


def redraws(page: Page) -> Iterator[Figure]:
    def drag(name: str, key: str, target: float | None) -> Figure:
        page.keyboard.press(key)
        page.mouse.move(*spot)
        page.mouse.down()
        times = page.evaluate(DRAG, [MOVES, *spot])
        if not page.evaluate("Boolean(editor.preview || editor.sketch)"):
            sys.exit(f"Nothing moved on the picture: {name}.")
        page.keyboard.press("Escape")
        page.mouse.up()
        return Figure(
            f"Redraw, {name}, 95th percentile (ms)", float(np.percentile(times, 95)), at_most=target
        )

    spot = page.evaluate("""() => {
        const [x, y] = editor.view.toScreen([352, 288]), stage = document.querySelector("#stage");
        return [x + stage.getBoundingClientRect().x, y + stage.getBoundingClientRect().y];
    }""")
    yield drag("drawing a box", "1", 16)
    yield drag("dragging a box", "v", 16)
    page.keyboard.press("Escape")
    yield drag("dragging all of the boxes", "Control+a", None)
    page.keyboard.press("Escape")
    zooms = page.evaluate(ZOOM, [MOVES, *spot])
    yield Figure("Redraw, zooming, 95th percentile (ms)", float(np.percentile(zooms, 95)))


def next_frames(page: Page, frames: int) -> Iterator[Figure]:
    def wait_after(key: str, *edits: str) -> float:
        page.wait_for_selector("body[data-ahead=ready]")
        page.wait_for_timeout(500)  # Nobody labels a frame faster, and the model's look ahead has this long.
        for pressed in (*edits, key):
            page.keyboard.press(pressed)
        return page.evaluate("opened")

    submitted = [wait_after("Control+Enter") for _ in range(frames)]
    unsaved = [wait_after("Control+Enter", "Tab", "q") for _ in range(frames)]
    turned = [wait_after(key) for key in "df" * (frames // 2)][1::2]
    for name, times in (("after Ctrl+Enter", submitted), ("after F", turned)):
        yield Figure(f"Next frame {name}, median (ms)", float(np.median(times)), at_most=100)
        yield Figure(f"Next frame {name}, 95th percentile (ms)", float(np.percentile(times, 95)), at_most=100)
    yield Figure(
        "Next frame after an edit and Ctrl+Enter, median (ms)", float(np.median(unsaved)), at_most=100
    )


def figures(frames: int) -> Iterator[Figure]:
    with product() as crowdlens, crowdlens.serve() as host:
        os.environ.update(CROWDLENS_HOME=str(crowdlens.home), DJANGO_SETTINGS_MODULE="portal.settings")
        django.setup()
        session, first_page = prepare(frames)
        with sync_playwright() as playwright:
            flags = ["--disable-frame-rate-limit", "--disable-gpu-vsync"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            for name, value in (("crowdlens_session", session), ("crowdlens_csrf", "e" * 32)):
                page.context.add_cookies([{"name": name, "value": value, "url": f"http://{host}"}])
            page.goto(f"http://{host}{first_page}")
            page.evaluate(PROBE)
            page.wait_for_function("() => editor.seen", timeout=120_000)
            page.wait_for_timeout(3000)  # The worker goes on to the frames that follow.
            yield from redraws(page)
            yield from next_frames(page, frames)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=20, help="how many times to go on to the next frame")
    report(figures(parser.parse_args().frames))


if __name__ == "__main__":
    main()
