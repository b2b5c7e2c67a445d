import json

from playwright.sync_api import expect

from tests.vision.video.clips import make_clip


def test_a_manager_has_a_moment_described_corrects_it_and_finds_it(portal, page, tmp_path):
    clip = make_clip(tmp_path / "described.mp4", count=100)
    url = json.loads(portal.run("analyse", clip, "--camera", "Described", "--json").stdout)["url"]
    portal.sign_in(page, "manager")
    page.goto(f"{portal.url}{url}?t=3.5")
    page.wait_for_function("() => document.querySelector('video').currentTime > 3")
    page.get_by_role("button", name="Describe this moment").click()
    expect(page.locator("[data-caption]")).to_have_count(2)
    moment = page.locator("[data-caption]").last
    moment.locator("[data-edit]").click()
    moment.get_by_label("Caption").clear()
    page.keyboard.type("A <b>kiosk</b> is shut.")
    assert page.locator("video").evaluate("video => video.paused")
    moment.get_by_role("button", name="Save").click()
    expect(moment).to_contain_text("by manager")
    page.goto(f"{portal.url}/captions/")
    page.get_by_label("Words").fill("KIOSK")
    page.keyboard.press("Enter")
    expect(page.locator(".caption-card")).to_contain_text("A <b>kiosk</b> is shut.")
