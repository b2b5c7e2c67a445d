"""Making a dataset and filling it, in a real browser, against real workers."""

from playwright.sync_api import expect

from tests.annotation.datasets.pictures import picture, pictures, zipped
from tests.vision.video.clips import make_clip

SLOW = 120_000


def make_dataset(page, name):
    page.get_by_role("link", name="Datasets", exact=True).first.click()
    page.get_by_role("link", name="New dataset").click()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Make dataset").click()
    expect(page.get_by_text("No frames yet")).to_be_visible()
    return page.url


def drop(page, paths):
    """As from a file manager, so that folders arrive as folders."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 250, "data": data})


def test_frames_come_from_a_recording_and_from_the_review_page(portal, page, tmp_path):
    clip = make_clip(tmp_path / "stairs.mp4")
    recording = portal.shell(
        "from pathlib import Path; from footage import cameras, ingest;"
        f"print(ingest.add_recording(Path({str(clip)!r}), cameras.camera_named('Stairs'), announce=False).pk)"
    )
    portal.sign_in(page, "ml")
    hub = make_dataset(page, "From video")
    page.get_by_role("link", name="From recordings").click()
    page.wait_for_load_state()
    page.get_by_label("stairs.mp4").check()
    page.get_by_label("One every few seconds").check()
    page.get_by_label("Seconds between frames").fill("0.5")
    expect(page.get_by_text("Up to 4 frames")).to_be_visible()
    page.get_by_role("button", name="Add frames").click()
    expect(page.get_by_text("4 new frames.")).to_be_visible(timeout=SLOW)
    expect(page.locator(".tile img").first).to_have_js_property("naturalWidth", 352)

    page.goto(f"{portal.url}/review/recordings/{recording}/?t=0.42")
    page.get_by_role("button", name="Send to labelling").click()
    page.get_by_label("Dataset").select_option(label="From video")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_text("Sent to “From video”.")).to_be_visible()
    page.goto(hub)
    expect(page.get_by_text("stairs.mp4 #10")).to_be_visible(timeout=SLOW)


def test_dropped_stills_are_mended_reported_filtered_and_deleted(portal, page, tmp_path):
    folder = tmp_path / "Süd 100%"
    (folder / "inner").mkdir(parents=True)
    files = pictures(*(f"inner/{n}.jpg" for n in range(62))) | {"notes.txt": b"hello"}
    files["list.csv"] = b"File;Camera;Time\n0.jpg;Ramp;01/02/2026 10:00\n"
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (tmp_path / "more.zip").write_bytes(zipped({"big.jpg": picture(100, (640, 480)), "copy.jpg": picture(0)}))

    portal.sign_in(page, "lead")
    make_dataset(page, "From stills")
    page.get_by_role("link", name="Upload stills").click()
    page.wait_for_load_state()
    page.route("**/files/*", lambda route: route.abort(), times=1)
    drop(page, [folder, tmp_path / "more.zip"])
    expect(page.get_by_text("65 files ready")).to_be_visible(timeout=SLOW)
    assert page.errors.pop().endswith("ERR_FAILED")
    page.get_by_role("button", name="Add to the dataset").click()
    expect(page.get_by_role("alert")).to_contain_text("row 2: 01/02/2026 10:00 could be", timeout=SLOW)
    page.reload()
    page.get_by_label("Order of dates").select_option("dmy")
    page.get_by_role("button", name="Add to the dataset").click()
    expect(page.get_by_text("exact copy of Süd 100%/inner/0.jpg")).to_be_visible(timeout=SLOW)
    expect(page.get_by_text("Making frames")).to_be_hidden(timeout=SLOW)

    page.get_by_role("link", name="Go to the dataset").click()
    page.wait_for_load_state()
    page.get_by_label("Camera").select_option(label="No camera")
    expect(page.locator("#selected")).to_have_text("62 frames")
    page.wait_for_load_state()
    boxes = page.locator("[name=frames]")
    boxes.nth(1).click()
    boxes.nth(3).click(modifiers=["Shift"])
    page.get_by_label("Action").select_option(label="Put in test")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("3 frames put in test.")).to_be_visible()
    page.wait_for_load_state()
    page.get_by_label("Select this page").check()
    page.get_by_role("button", name="Select all 62").click()
    page.once("dialog", lambda question: "Delete 62 frames" in question.message and question.accept())
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("link", name="Show all frames").click()
    expect(page.locator(".tile")).to_contain_text(["Ramp"])
    expect(page.locator(".tile")).to_contain_text("1 Feb 2026, 10:00:00")
