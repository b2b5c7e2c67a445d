"""A manager's morning in a real browser, against real workers: find, watch, judge, export."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.night import CHANGE

SLOW = 120_000
VIDEOS = "[...document.querySelectorAll('#wall video')]"


@pytest.fixture(scope="module")
def night(portal, tmp_path_factory):
    folder = tmp_path_factory.mktemp("night")
    return json.loads(portal.shell(f"from tests.browser.night import record; record({str(folder)!r})"))


def test_find_watch_judge_export(portal, page, night):
    name = portal.sign_in(page, "manager")
    page.get_by_role("link", name="To review").click()
    page.wait_for_url("**/incidents/")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("False alarm")
    page.goto(f"{portal.url}/incidents/?site={night['site']}")
    rows, about, history = page.locator("#list > li"), page.locator("#about"), page.locator("#history")
    expect(rows).to_contain_text(["25 Oct 2026, 01:30:06 GMT", "25 Oct 2026, 01:59:58 BST"])
    page.wait_for_function("() => document.querySelector('#list img').naturalWidth")

    # The clip begins five seconds before the fight, and plays by itself.
    page.wait_for_function(f"() => {VIDEOS}.some((video) => video.played.length)", timeout=SLOW)
    assert page.evaluate(f"{VIDEOS}[0].played.start(0)") == pytest.approx(1, abs=0.3)

    page.keyboard.press("n")
    page.keyboard.type("Café <b>staff</b> called\n")
    expect(history).to_contain_text("Café <b>staff</b> called")
    page.keyboard.press("m")
    expect(rows.first).to_contain_text(name)
    page.keyboard.press("x")
    expect(about).to_contain_text("Sudden dispersal at Kiosk")
    page.keyboard.press("u")
    expect(history).to_contain_text("undone")
    expect(about).to_contain_text("Possible fight at Ramp")
    page.keyboard.press("c")
    expect(rows.first).to_contain_text("Confirmed")

    # A colleague judges the next one first. This page hears nothing of it until its own verdict is refused.
    expect(about).to_contain_text("Sudden dispersal")
    page.route("**/parts/", lambda route: route.abort())
    portal.shell(
        "from review.incidents.judging import decide\n"
        "colleague = User.objects.create_user('night manager', roles=['manager'])\n"
        f"decide(Incident.objects.get(pk={night['dispersal']}), colleague, verdict='confirmed')"
    )
    page.keyboard.press("x")
    expect(page.locator(".toasts")).to_contain_text("night manager got there first: Confirmed")
    page.unroute("**/parts/")
    expect(rows.last).to_contain_text("Confirmed")
    expect(page.get_by_role("link", name="To review")).to_have_text("To review 0")
    assert [error for error in page.errors if "Failed to load resource" not in error] == []
    page.errors.clear()

    page.get_by_role("link", name="Confirmed 2").click()
    page.wait_for_url("**state=confirmed*")
    page.keyboard.press("/")
    page.keyboard.type("CAFÉ\n")
    page.wait_for_url("**q=CAF*")
    expect(rows).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Possible fight at Ramp")
    expect(page.get_by_role("button", name="Confirm")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("line-plot")).to_contain_text("People in view")

    page.get_by_role("link", name="Export").click()
    page.get_by_label("PDF report only").check()
    page.get_by_role("button", name="Make it").click()
    with page.expect_download(timeout=SLOW) as download:
        page.get_by_role("link", name="Download the PDF").click(timeout=SLOW)
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_cameras_play_in_step_across_recordings_gaps_and_a_clock_change(portal, page, night):
    portal.sign_in(page, "manager")
    change_s = CHANGE.timestamp()
    page.goto(f"{portal.url}/timeline/?site={night['site']}&t={change_s - 3}&from={change_s - 10}&span=20")
    clock, timeline = page.locator("#clock"), page.get_by_role("slider", name="Timeline")
    kiosk, ramp = (page.locator(".screen", has_text=name) for name in ("Kiosk", "Ramp"))
    expect(clock).to_have_text("Sun 25 Oct, 01:59:57 BST")
    expect(ramp.locator("video")).to_have_js_property("currentTime", 1)
    width = timeline.bounding_box()["width"]
    timeline.hover(position={"x": width * 0.575, "y": 60})
    expect(page.locator("#pointer")).to_have_text(re.compile("01:00:01 GMTKioskNo data"))
    timeline.hover(position={"x": width * 0.575, "y": 108})
    expect(page.locator("#pointer")).to_contain_text("Rampmean 5, peak 5")

    # Ramp's second recording starts 2 s after Kiosk's only one.
    page.evaluate(
        """() => {
          const screens = [...document.querySelectorAll(".screen")];
          const [ramp, kiosk] = ["Ramp", "Kiosk"].map((name) =>
            screens.find((screen) => screen.innerText.includes(name)).querySelector("video"));
          const first = ramp.src;
          window.apart = [];
          setInterval(() => {
            if (ramp.paused || kiosk.paused || ramp.src === first) return;
            apart.push(kiosk.currentTime - ramp.currentTime);
          }, 20);
        }"""
    )
    page.keyboard.press("Space")
    expect(clock).to_have_text(re.compile(r"01:30:\d\d GMT"), timeout=SLOW)
    page.keyboard.press("Space")
    apart = sorted(page.evaluate("apart"))
    assert apart[len(apart) // 2] == pytest.approx(2, abs=0.5)
    expect(kiosk).to_contain_text("No footage")
    expect(ramp).not_to_contain_text("No footage")

    page.keyboard.press("3")
    expect(page.get_by_role("button", name="Day", exact=True)).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Go to a day").fill("2026-10-25")
    page.wait_for_url(f"**from={change_s - 7200:.0f}&span={25 * 3600}*")
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    expect(page.locator("#watched")).to_contain_text("Sudden dispersal")

    # An incident added in the hour that came twice lands in the pass that was on screen.
    page.goto(f"{portal.url}/timeline/?site={night['site']}&t={change_s + 1801}&span=60")
    page.keyboard.press("i")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("o")
    expect(page.locator("#selected")).to_have_text("01:30:01 to 01:30:03 (0:02)")
    page.keyboard.press("a")
    page.keyboard.type("A dog ran through\n")
    expect(page.locator("#watched")).to_contain_text("01:30:01 GMT")
    expect(page.locator("#watched")).to_contain_text("A dog ran through")

    ticks = page.evaluate(
        """async (change) => {
          const { Clock } = await import("/static/js/review/clock.js");
          const labels = (zone, from, hours, step) =>
            new Clock(0, zone).ticks(from, from + hours * 3600, step).map(({ label }) => label);
          return [
            labels("Europe/London", change - 7200, 3, 3600),
            labels("Europe/London", change - 7200, 13, 21600),
            labels("America/New_York", Date.UTC(2026, 2, 8, 5) / 1000, 3, 7200),
            labels("Asia/Kathmandu", change, 2, 3600),
          ];
        }""",
        change_s,
    )
    assert ticks == [
        ["Sun 25 Oct", "01:00 BST", "01:00 GMT", "02:00 GMT"],
        ["Sun 25 Oct", "06:00 GMT", "12:00 GMT"],
        ["Sun 8 Mar", "03:00 GMT-4", "04:00 GMT-4"],
        ["07:00", "08:00"],
    ]

    page.goto(portal.url + night["page"])
    page.get_by_role("button", name="Totals by interval").click()
    expect(page.locator("#intervals tr")).to_have_text(["FromDoor inDoor out", "01:30:0010", "01:30:1010"])
