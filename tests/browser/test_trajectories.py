"""Marking a camera's trajectories, in a real browser, against real workers."""

from playwright.sync_api import expect

from tests.inference.footage import crowd_clip


def test_trajectories_are_added_and_marked_by_keyboard_and_from_a_line(portal, page):
    assert portal.run("analyse", str(crowd_clip(7)), "--camera", "Flow gate").returncode == 0
    url = portal.shell(
        "from annotation.models import Dataset; from footage import cameras, scene;"
        "door = {'name': 'Door', 'points': [[0.5, 0], [0.5, 1]]};"
        "scene.save_scene(cameras.camera_named('Flow gate'), lines=[door]);"
        "print(Dataset.objects.create(name='Gate flow', holds='trajectories').get_absolute_url())"
    )
    portal.sign_in(page, "ml")
    page.goto(portal.url + url)
    camera = page.locator("option", has_text="Flow gate").get_attribute("value")
    page.get_by_label("Camera").select_option(camera)
    page.get_by_role("button", name="Add trajectories").click()
    rows = page.locator("[data-row]")
    expect(rows.nth(2)).to_be_visible(timeout=120_000)

    for key in "jio":
        page.keyboard.press(key)
    expect(page.locator("[data-total=out]")).to_have_text("1")
    page.reload()
    expect(rows.nth(0).get_by_role("button", pressed=True)).to_have_text("In")
    expect(rows.nth(1).get_by_role("button", pressed=True)).to_have_text("Out")

    unmarked = page.locator("[data-total='']")
    before = unmarked.inner_text()
    page.get_by_role("button", name="Mark from the line").click()
    expect(unmarked).not_to_have_text(before)
