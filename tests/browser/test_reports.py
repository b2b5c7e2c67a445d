"""The pages of reports and alerts, on a real portal with its workers."""

import zipfile

from playwright.sync_api import expect

from tests.product import wait_for
from tests.review.alerts.receiver import TOKEN, Receiver
from vision.simulation.demo import demo_truth
from vision.video import write_video

ADD_INCIDENT = """
from datetime import UTC, datetime, timedelta
from pathlib import Path
from footage.cameras import camera_named
from footage.ingest import add_recording
from review.incidents.judging import add_incident
start = datetime.now(UTC) - timedelta(seconds=10)
camera = camera_named("Subway")
add_recording(Path({clip!r}), camera, starts_at=start, announce=False)
span = dict(starts_at=start + timedelta(seconds=2), ends_at=start + timedelta(seconds=3))
print(add_incident(User.objects.last(), camera=camera, kind="other", note="Someone fell.", **span).pk)
"""


def test_from_an_alert_to_a_bulletin_and_an_evidence_zip(portal, page, tmp_path):
    write_video(clip := tmp_path / "subway.mp4", map(demo_truth(short=True).crowd.render, range(8)), 2)
    portal.sign_in(page, "admin", "manager")
    with Receiver() as receiver:
        page.goto(f"{portal.url}/alerts/destinations/new/")
        page.get_by_label("Name", exact=True).fill("Subway desk")
        page.get_by_label("Signed webhook").check()
        page.get_by_label("Address", exact=True).fill(receiver.addresses["webhook"])
        page.get_by_label("Other incident").check()
        page.get_by_role("button", name="Add").click()
        page.get_by_role("button", name="Send a test").click()
        expect(page.get_by_text("took the test message")).to_be_visible()
        assert TOKEN not in page.content()
        settings = page.get_by_role("link", name="Settings of Subway desk").get_attribute("href")

        incident = portal.shell(ADD_INCIDENT.format(clip=str(clip)))
        alert = wait_for(lambda: [one for one in receiver.messages if "Subway" in one["title"]])[0]
        page.goto(portal.url + settings)
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete").click()
        expect(page.get_by_text("is deleted")).to_be_visible()

    page.goto(alert["incident"]["url"])
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_text("Acknowledged by")).to_be_visible()

    page.get_by_role("link", name="Bulletin").click()
    text = page.get_by_role("textbox", name="Bulletin")
    assert "Someone fell." in text.input_value()
    text.fill("The café is open again.")
    page.reload()
    page.get_by_role("button", name="Copy").click()
    text.fill("")
    text.press("ControlOrMeta+v")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text("utf-8") == "The café is open again."

    page.goto(f"{portal.url}/incidents/{incident}/export/")
    page.get_by_role("button", name="Make it").click()
    expect(page.get_by_text("Heads blurred")).to_be_visible(timeout=120_000)
    expect(page.get_by_label("Clip from Subway")).to_have_js_property("duration", 4)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the zip").click()
    assert f"incident-{incident}.pdf" in zipfile.ZipFile(download.value.path()).namelist()
