"""The review page in a real browser, against real workers."""

import csv
import re
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from tests.vision.video.clips import make_clip

SLOW = 120_000
# Where the overlay has paint of about this colour, in shares of the picture as the browser shows it.
PAINTED = """([red, green, blue]) => {
  const [canvas, video] = [document.querySelector("#overlay"), document.querySelector("video")];
  const { width, height, data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const scale = Math.min(width / video.videoWidth, height / video.videoHeight);
  const [wide, high] = [video.videoWidth * scale, video.videoHeight * scale];
  const [xs, ys] = [[], []];
  for (let i = 0; i < width * height; i++) {
    const [r, g, b, alpha] = data.subarray(4 * i, 4 * i + 4);
    if (alpha < 128 || Math.hypot(r - red, g - green, b - blue) > 30) continue;
    xs.push(((i % width) - (width - wide) / 2) / wide);
    ys.push((Math.floor(i / width) - (height - high) / 2) / high);
  }
  const sameBox = ["clientWidth", "clientHeight"].every((side) => canvas[side] === video[side]);
  const ends = (pick) => [xs, ys].map((values) => values.reduce((a, b) => pick(a, b)));
  return sameBox && xs.length > 0 && [...ends(Math.min), ...ends(Math.max)];
}"""
BODY, ZONE = [0x4A, 0xDE, 0x80], [0x3D, 0xDC, 0xFF]


def painted(page, colour):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate(PAINTED, colour)


def position(page):
    return page.locator("video").evaluate("video => video.currentTime")


def test_a_manager_uploads_a_clip_sees_it_analysed_and_goes_to_its_incident(portal, page, shared_data):
    portal.sign_in(page, "manager")
    page.get_by_role("link", name="Upload", exact=True).first.click()
    if page.get_by_label("Camera", exact=True).is_visible():
        page.get_by_label("Camera", exact=True).select_option("new")
    page.get_by_label("Name of the new camera").fill("Lobby east")
    page.locator("#files").set_input_files(shared_data / "dispersal" / "umn_3.mp4")
    page.locator("#uploads").get_by_role("link", name="Review").click(timeout=SLOW)

    expect(page.get_by_role("link", name="CSV")).to_be_visible(timeout=SLOW)
    incident = page.locator("#incidents").get_by_role("button", name="Sudden dispersal")
    assert position(page) == 0
    incident.click()
    assert position(page) == pytest.approx(10.67, abs=2)  # Where the data set's labels put the escape.
    expect(incident).to_have_attribute("aria-current", "true")
    expect(page.locator("#now")).to_have_text(re.compile(r"\d+ people"))

    page.keyboard.press("4")  # Tracks off, since some are as green as a body's box.
    page.wait_for_function(PAINTED, arg=BODY)
    page.keyboard.press("1")
    assert not painted(page, BODY)
    page.keyboard.press("1")
    at_rest, start_s = painted(page, BODY), position(page)
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function("t => document.querySelector('video').currentTime > t", arg=start_s + 0.7)
    page.keyboard.press("k")
    assert painted(page, BODY) != at_rest

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (download.value.suggested_filename, len(rows)) == ("umn_3.csv", 91)

    page.locator("#incidents").get_by_role("link", name="Open").click()
    expect(page.locator("line-plot").first).to_contain_text("Threshold")
    page.get_by_role("link", name="Recording", exact=True).click()
    page.get_by_role("link", name="Lobby east").click()
    expect(page.locator(".recording-card")).to_contain_text("1 incident")


def test_overlays_fit_a_turned_picture_with_wide_pixels_at_any_size(portal, page, tmp_path):
    def prepare(stream):
        stream.set_display_rotation(90)
        stream.codec_context.sample_aspect_ratio = Fraction(12, 11)

    clip = make_clip(tmp_path / "turned.mp4", 10, prepare=prepare)
    url = portal.shell(
        "from footage.cameras import camera_named; from footage.ingest import add_recording\n"
        "from footage.scene import save_scene\n"
        "zone = {'points': [[0.25, 0.1], [1, 0.1], [1, 0.8], [0.25, 0.8]]}\n"
        "save_scene(camera := camera_named('Turned'), zones=[zone])\n"
        f"print(add_recording({str(clip)!r}, camera).review_url)"
    )
    portal.sign_in(page, "ml")
    page.goto(portal.url + url)
    expect(page.locator("#now")).to_have_text(re.compile("people|person"), timeout=SLOW)
    page.wait_for_function("() => document.querySelector('video').videoWidth", timeout=SLOW)
    shown = page.locator("video").evaluate("video => video.videoWidth / video.videoHeight")
    assert shown == pytest.approx(64 / 96 * 11 / 12, abs=0.01)

    download = page.get_by_role("link", name="JSON")
    first_result = download.get_attribute("href", timeout=SLOW)
    page.get_by_role("button", name="Analyse again").click(timeout=SLOW)
    expect(download).not_to_have_attribute("href", first_result, timeout=SLOW)
    expect(page.locator("#progress")).to_be_empty(timeout=SLOW)

    zone = pytest.approx([0.25, 0.1, 1, 0.8], abs=0.012)
    assert painted(page, ZONE) == zone
    page.set_viewport_size({"width": 820, "height": 1100})
    assert painted(page, ZONE) == zone
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("() => document.fullscreenElement")
    assert painted(page, ZONE) == zone


def test_the_timeline_of_a_day_zooms_pans_and_seeks(portal, page, tmp_path):
    clip = make_clip(tmp_path / "day.mp4", times=[*range(0, 86400, 60), 86399], rate=1)
    url = portal.shell(
        "from datetime import datetime; from tests.inference.footage import add, made_up\n"
        "Site.objects.create(name='Kolkata', time_zone='Asia/Kolkata')\n"
        f"day = add({str(clip)!r}, 'Kolkata/Day', datetime(2026, 3, 2), announce=False)\n"
        "print(made_up(day.camera, day.starts_at, 86400, 7, [(21000, 22200)], False, day).url)"
    )
    portal.sign_in(page, "manager")
    tiles = []
    page.on("request", lambda request: re.search(r"/timeline/\d", request.url) and tiles.append(request))
    page.goto(portal.url + url)
    timeline, readout = page.get_by_role("slider", name="Timeline"), page.locator("#pointer")
    width = timeline.bounding_box()["width"]

    timeline.hover(position={"x": width / 4, "y": 60})
    expect(readout).to_contain_text("No data")
    timeline.hover(position={"x": width / 2, "y": 60})
    expect(readout).to_have_text(re.compile(r"(11:5|12:0)\d:\d\dPeople7"))
    assert len(tiles) == 8

    with page.expect_response("**/timeline/0/*/"):
        page.mouse.wheel(0, -2400)
    before = readout.locator("dt").first.text_content()
    page.mouse.down()
    page.mouse.move(timeline.bounding_box()["x"] + width / 4, timeline.bounding_box()["y"] + 60, steps=3)
    page.mouse.up()
    timeline.hover(position={"x": width / 4, "y": 61})
    expect(readout).to_contain_text(before[:7])
    expect(timeline).to_have_attribute("aria-valuenow", "0.0")
    assert len(tiles) <= 11

    page.keyboard.press("0")
    timeline.click(position={"x": width * 0.75, "y": 60})
    clicked_s = position(page)
    assert clicked_s == pytest.approx(64800, abs=200)
    expect(page.locator("#clock")).to_have_text(re.compile(r"(17:5|18:0)\d:\d\d"))
    page.keyboard.press("Shift+ArrowRight")
    assert position(page) == pytest.approx(clicked_s + 10, abs=0.01)
