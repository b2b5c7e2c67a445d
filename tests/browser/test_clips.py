"""Clips from a dropped folder to an annotator's marked fight, in a real browser."""

from playwright.sync_api import expect

from tests.browser.test_datasets import SLOW, drop
from tests.vision.video.clips import make_clip


def test_clips_are_uploaded_marked_in_time_and_accepted(portal, page, tmp_path):
    for number, name in enumerate(["Fight/a.mp4", "Monday/b.mp4"]):
        (path := tmp_path / "Süd" / name).parent.mkdir(parents=True)
        make_clip(path, 20, rate=5, first=number)
    portal.sign_in(page, "lead")
    page.goto(f"{portal.url}/datasets/")
    page.get_by_role("link", name="Import clips").click()
    page.get_by_label("Name").fill("Dropped clips")
    page.get_by_role("button", name="Make dataset").click()
    page.get_by_role("link", name="Upload clips").last.click()
    page.wait_for_load_state()
    drop(page, [tmp_path / "Süd"])
    expect(page.get_by_text("2 files ready")).to_be_visible(timeout=SLOW)
    page.get_by_role("button", name="Add to the dataset").click()
    page.get_by_label("Monday").select_option("unlabelled", timeout=SLOW)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Open the dataset").click(timeout=SLOW)
    expect(page.locator(".tile video[src]")).to_have_count(2, timeout=SLOW)
    dataset = page.url

    page.context.clear_cookies()
    portal.sign_in(page, "annotator")
    page.get_by_role("button", name="Label clips").click()
    expect(page.locator("video")).to_have_js_property("readyState", 4)
    page.get_by_label("Time").fill("1")
    for key in ("i", "Shift+ArrowRight", "Shift+ArrowRight", "o"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="1.0 to 3.0 s")).to_be_visible()
    page.keyboard.press("s")
    expect(page.get_by_text("no other clip")).to_be_visible()

    page.context.clear_cookies()
    portal.sign_in(page, "lead")
    page.goto(f"{dataset}?label=unreviewed")
    page.get_by_label("Select this page").check()
    page.get_by_label("Action").select_option("accept")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Changed 1 clip.")).to_be_visible()
