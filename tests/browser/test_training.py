"""The whole loop in a real browser, against real workers."""

import json
import re

from playwright.sync_api import expect

from tests.browser.editor.desk import Desk
from tests.vision.video.clips import make_clip

SLOW = 240_000
FRAMES = 3


def test_label_train_activate_analyse(portal, page, tmp_path):
    first = json.loads(
        portal.run("analyse", make_clip(tmp_path / "loop.mp4"), "--camera", "Loop", "--json").stdout
    )
    name = portal.sign_in(page, "lead", "ml")
    [session] = [one["value"] for one in page.context.cookies() if one["name"] == "crowdlens_session"]
    desk = Desk(page, portal.url, {"staff": {"name": name, "session": session}}, "staff")
    recording = int(re.search(r"recordings/(\d+)", first["url"])[1])
    desk.world["dataset"] = dataset = desk.api("datasets/", "POST", {"name": "Loop", "double_percent": 0})[
        "id"
    ]
    cutting = desk.api(
        f"datasets/{dataset}/sample/", "POST", {"recordings": [recording], "every_s": 2 / FRAMES}
    )
    page.goto(f"{portal.url}/jobs/{cutting['id']}/")
    expect(page.get_by_text("Done", exact=True)).to_be_visible(timeout=SLOW)

    for _ in range(FRAMES):
        desk.claim().open()
        desk.drag(200, 100, 280, 320)
        desk.press("Control+Enter")
        desk.button("Reject and go on").click()
        desk.wait_for_frame(other_than=desk.task)

    page.goto(f"{portal.url}/runs/")
    page.get_by_role("link", name="New run").click()
    page.get_by_role("link", name="CrowdNet").click()
    page.get_by_label("Loop", exact=True).check()
    expect(page.locator("#check")).to_contain_text(f"only {FRAMES} frames waiting for review")
    page.get_by_label("Also use labels that wait for review").check()
    page.get_by_role("radio", name="Quick").check()
    expect(page.get_by_label("Start from")).to_have_value("active")
    for label, value in {
        "Steps": "3",
        "Batch": "2",
        "Crop, in pixels": "64",
        "Name of the model": "Looped",
    }.items():
        page.get_by_label(label, exact=True).fill(value)
    expect(page.locator("#check")).to_contain_text("Ready to train")
    desk.button("Start training").click()

    # The page is never reloaded: all of this arrives as the worker gets on.
    page.get_by_role("link", name="Activate…").wait_for(timeout=SLOW)
    expect(page.locator("#scores").get_by_role("columnheader")).to_have_text(["Score", "Looped", "starter"])
    expect(page.locator("line-plot path.line").first).to_be_attached()
    page.get_by_role("link", name="Activate…").click()
    page.get_by_role("combobox").select_option(label=page.get_by_role("option", name="Loop").inner_text())
    expect(desk.button("Activate for Loop")).to_be_visible()
    for warning in page.get_by_label("I have read the warnings").all():
        warning.check()
    desk.button("Activate for Loop").click()
    desk.see("Looped is now in use for Loop")

    page.get_by_role("link", name="Re-analyse").click()
    page.get_by_label("Recordings from").select_option(label="Any time")
    desk.button("Re-analyse").click()
    expect(desk.button("Re-analyse")).to_be_hidden()
    page.goto(f"{portal.url}/review/recordings/{recording}/")
    expect(page.locator("#figures")).to_contain_text("Looped", timeout=SLOW)
    desk.see("The error of the model in use, Looped, is not measured")
