"""Upload, the line and zone editor, and playback, in a real browser against real workers."""

import base64
import hashlib
import re
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.product import wait_for
from tests.vision.video.clips import cut_off, make_clip, wipe

SLOW = 90_000
BLACK = 0
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), (char) => char.charCodeAt(0))], name));
  }
  document.querySelector("#drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
SHOWS_NUMBER = """(number) => {
  const video = document.querySelector("video");
  const context = new OffscreenCanvas(96, 64).getContext("2d");
  context.drawImage(video, 0, 0, 96, 64);
  const isSet = (bit) => context.getImageData(bit * 12 + 6, 16, 1, 1).data[1] > 128;
  const shown = [0, 1, 2, 3, 4, 5, 6, 7].filter(isSet).reduce((sum, bit) => sum + 2 ** bit, 0);
  return !video.seeking && shown === number;
}"""


@pytest.fixture(scope="module")
def manager_cookies(portal, browser):
    with browser.new_context() as context:
        portal.sign_in(context.new_page(), "manager")
        return context.cookies()


@pytest.fixture
def office(portal, page, manager_cookies):
    """The portal's address as another computer has it: plain HTTP, and so no secure context."""
    page.context.add_cookies([cookie | {"domain": "office.test"} for cookie in manager_cookies])
    return portal.url.replace("127.0.0.1", "office.test")


def get(page, url):
    return page.evaluate("url => fetch(url).then((reply) => reply.json())", url)


def open_upload(page, office, camera):
    page.goto(f"{office}/upload/")
    if page.get_by_label("Camera", exact=True).is_visible():
        page.get_by_label("Camera", exact=True).select_option("new")
    page.get_by_label("Name of the new camera").fill(camera)


def row(page, name):
    return page.get_by_role("listitem").filter(has_text=name)


def uploaded(page, name):
    review = row(page, name).get_by_role("link", name="Review")
    expect(review).to_be_visible(timeout=SLOW)
    pk = re.fullmatch(r"/review/recordings/(\d+)/", review.get_attribute("href"))[1]
    return get(page, f"/api/recordings/{pk}/")


def upload(page, office, path):
    open_upload(page, office, path.stem)
    page.locator("#files").set_input_files(path)
    return uploaded(page, path.name)


def of_many_chunks(path):
    """A short clip, padded with a box that players skip."""
    padding = np.random.default_rng(0).bytes(3_000_000)
    path.write_bytes(make_clip(path).read_bytes() + (len(padding) + 8).to_bytes(4) + b"free" + padding)
    return path


def break_later_chunks(page):
    def handle(route):
        route.continue_() if route.request.url.endswith("offset=0") else route.abort()

    page.route(re.compile(r"\?offset="), handle)


def test_several_dropped_files_each_get_their_answer(page, office, tmp_path):
    open_upload(page, office, "Dropped")
    assert page.evaluate("crypto.subtle") is None
    files = {
        "ch1_20240115120000.mp4": make_clip(tmp_path / "a.mp4").read_bytes(),
        "<b>no date.ts": make_clip(tmp_path / "b.ts").read_bytes(),
        "rota.mp4": b"Monday: early shift",
    }
    page.evaluate(DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()])
    assert uploaded(page, "ch1_")["camera"] == uploaded(page, "<b>no date")["camera"]
    expect(row(page, "ch1_")).to_contain_text("15 Jan 2024, 12:00:00")
    expect(row(page, "no date").get_by_role("link", name="Set the start time")).to_be_visible()
    expect(row(page, "rota.mp4")).to_contain_text("The file holds text, not video.")
    page.errors[:] = [error for error in page.errors if "400" not in error]


@pytest.mark.parametrize("trouble", ["connection", "reload", "reload without the file"])
def test_an_upload_goes_on_where_it_stopped(page, office, tmp_path, trouble):
    path = of_many_chunks(tmp_path / f"{trouble} cut.mp4")
    offsets = []
    page.on("request", lambda request: offsets.extend(re.findall(r"offset=(\d+)", request.url)))
    page.on("dialog", lambda dialog: dialog.accept())
    open_upload(page, office, trouble)
    break_later_chunks(page)
    page.locator("#files").set_input_files(path)
    expect(row(page, path.name)).to_contain_text("The connection is broken", timeout=SLOW)
    if trouble != "connection":
        forget = ".then((files) => files.forgetAllBut([]))" if "without" in trouble else ""
        page.evaluate(f"import('/static/js/footage/kept-files.js'){forget}.then(() => null)")
        page.reload()
    page.unroute_all()
    if "without" in trouble:
        expect(row(page, path.name)).to_contain_text("Drop the file here again")
        page.locator("#files").set_input_files(path)
    assert uploaded(page, path.name)["checksum"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert offsets.count("0") == 1
    page.errors[:] = [error for error in page.errors if "ERR_FAILED" not in error]


class SceneEditor:
    def __init__(self, page, office, path):
        self.page = page
        camera = upload(page, office, make_clip(path))["camera"]
        self.url = f"/api/cameras/{camera}/scene/"
        page.goto(f"{office}/cameras/{camera}/scene/")
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 96)

    def at(self, x, y):
        box = self.page.locator("#drawing").bounding_box()
        height = min(box["height"] - 24, (box["width"] - 24) / 1.5)
        return box["x"] + box["width"] / 2 + (x - 0.5) * height * 1.5, box["y"] + box["height"] / 2 + (
            y - 0.5
        ) * height

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.at(*point))

    def drag(self, start, end):
        self.page.mouse.move(*self.at(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(*end), steps=3)
        self.page.mouse.up()

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def saved(self):
        self.press("Control+s")
        expect(self.page.locator("#save-state")).to_have_text("Saved", timeout=SLOW)
        scene = get(self.page, self.url)
        shapes = [*scene["lines"], *scene["zones"], *scene["ignored_areas"]]
        return {shape["name"]: np.round(shape["points"], 2).tolist() for shape in shapes}


def test_drawing_with_the_pointer(page, office, tmp_path):
    editor = SceneEditor(page, office, tmp_path / "pointer.mp4")
    page.get_by_role("button", name="Line", exact=True).click()
    editor.drag((0.7, 0.1), (0.7, 0.9))
    page.get_by_label("Name of line").fill("Gate")
    page.get_by_role("button", name="Flip which way is in").click()
    page.get_by_role("button", name="Zone").click()
    editor.click((0.1, 0.1), (0.4, 0.1), (0.4, 0.5), (0.1, 0.5), (0.1, 0.1))
    editor.drag((0.4, 0.1), (0.2, 0.8))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_have_text("The zone “Zone 1” crosses itself.", timeout=SLOW)
    page.errors.clear()

    page.get_by_role("button", name="Undo").click()
    editor.click((0.2, 0.3))
    editor.drag((0.25, 0.5), (0.25, 0.7))
    zone = [[0.1, 0.1], [0.4, 0.1], [0.4, 0.5], [0.25, 0.7], [0.1, 0.5]]
    assert editor.saved() == {"Gate": [[0.7, 0.9], [0.7, 0.1]], "Zone 1": zone}

    page.reload()
    page.get_by_role("button", name="Delete").last.click()
    editor.drag((0.7, 0.5), (0.9, 0.9))
    assert editor.saved() == {"Gate": [[0.9, 1], [0.9, 0.2]]}


def test_drawing_with_the_keyboard_alone(page, office, tmp_path):
    editor = SceneEditor(page, office, tmp_path / "keyboard.mp4")
    editor.press("l Enter f " + "Shift+ArrowRight " * 25 + "z Enter Delete i Enter p Delete")
    assert editor.saved() == {
        "Line 1": [[1, 0.75], [1, 0.25]],
        "Ignored area 1": [[0.65, 0.35], [0.65, 0.65], [0.35, 0.65]],
    }
    inward = "import('/static/js/footage/geometry.js').then(({ inward }) => inward([5, 0], [5, 9]))"
    assert page.evaluate(inward) == [1, 0], "The arrow of a line drawn downwards must point right."


def test_a_zone_gets_its_limit_and_its_area_from_the_ground(page, office, tmp_path):
    editor = SceneEditor(page, office, tmp_path / "ground.mp4")
    page.get_by_role("button", name="Ground").click()
    editor.click((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8))
    page.get_by_label("Width, m").fill("8")
    editor.press("Control+s")
    expect(page.get_by_role("alert")).to_contain_text("The ground rectangle needs its width", timeout=SLOW)
    page.errors.clear()
    page.get_by_label("Length, m").fill("5")
    editor.press("Enter z Enter")
    page.get_by_label("Most people").fill("12")
    page.get_by_label("Used as").select_option("stairs")
    editor.saved()
    [zone] = get(page, editor.url)["zones"]
    assert (zone["limit"], zone["use"], zone["floor_m2"]) == (12, "stairs", pytest.approx(10, abs=0.2))
    expect(page.get_by_label("Floor area")).to_have_attribute("placeholder", re.compile("About"))

    page.goto(page.url.replace("/scene/", "/"))
    page.get_by_role("link", name="Sensitivity").click()
    page.get_by_label("Crowding: high").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible(timeout=SLOW)
    assert get(page, editor.url.replace("scene", "sensitivity"))["crowding"] == "high"


def test_seeking_shows_the_frame_of_that_time(page, office, tmp_path):
    long = make_clip(tmp_path / "damaged.mp4", 200, muxer_options={"movflags": "faststart"})
    whole = (2, {1.5: 37, 0: 0, 0.4: 10})
    clips = {
        make_clip(tmp_path / "h265.mp4", codec="libx265", b_frames=2): whole,
        make_clip(tmp_path / "remuxed.ts", b_frames=2): whole,
        make_clip(tmp_path / "original.mp4", b_frames=2, sound="aac"): whole,
        make_clip(tmp_path / "trimmed.mp4", 65, b_frames=2, muxer_options={"output_ts_offset": "-0.6"}): (
            2,
            {1.5: 52, 0: 15},
        ),
        cut_off(wipe(long, 33, 115), 150): (8, {5.2: 130, 3: BLACK, 1: 25, 7: BLACK}),
    }
    open_upload(page, office, "Seeking")
    page.locator("#files").set_input_files(list(clips))
    recordings = [uploaded(page, path.name) for path in clips]
    for recording, (duration_s, numbers) in zip(recordings, clips.values(), strict=True):
        page.goto(office + recording["url"])
        video = page.locator("video")
        served = "file=original" if recording["name"] in ("original.mp4", "trimmed.mp4") else "file=copy"
        expect(video).to_have_attribute("src", re.compile(served), timeout=SLOW)
        expect(video).to_have_js_property("readyState", 4, timeout=SLOW)
        assert video.evaluate("video => video.duration") == pytest.approx(duration_s, abs=0.01)
        for t, number in numbers.items():
            video.evaluate("(video, t) => { video.currentTime = t }", t + 0.001)
            # The picture follows the "seeked" event by a moment.
            wait_for(partial(page.evaluate, SHOWS_NUMBER, number), timeout_s=30)
