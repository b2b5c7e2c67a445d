import copy
import json

import pytest
from playwright.sync_api import Error, expect

from tests.browser.editor.desk import CSRF, person
from tests.product import PASSWORD, wait_for

BOXES = [[20, 20, 60, 120], [120, 20, 160, 120], [220, 20, 260, 120]]


def bodies(labels):
    return sorted(one["body"] for one in labels["people"])


def kill(desk):
    """Ends the tab's process, so that no handler of the page gets to run."""
    with pytest.raises(Error):
        desk.page.goto("chrome://crash")
    return desk.page.context.new_page()


def test_three_boxes_outlive_a_killed_tab(desk):
    desk.claim().open()
    for box in BOXES:
        desk.drag(*box)
    wait_for(lambda: bodies(desk.api(f"tasks/{desk.task['id']}/")["labels"]) == BOXES)
    desk.wait_for_state("Saved")
    assert not [key for key in desk.page.evaluate("Object.keys(localStorage)") if "draft" in key]
    desk.open(kill(desk))
    assert [one["body"] for one in desk.people] == BOXES


def test_edits_outlive_a_dropped_network_and_a_tab_killed_meanwhile(desk):
    desk.claim(person("old", body=[400, 20, 440, 120])).open()
    desk.page.context.set_offline(True)
    desk.press("Tab", "Delete", "1")
    desk.drag(*BOXES[0])
    desk.wait_for_state("Offline: kept in this browser")
    desk.press("Shift+A", "Control+Enter")
    desk.see("The frame stays unfinished")
    desk.page.context.set_offline(False)
    desk.wait_for_state("Saved")

    desk.page.route("**/labels/", lambda route: route.abort())
    desk.drag(*BOXES[1])
    desk.wait_for_state("Offline: kept in this browser")
    desk.page.errors.clear()
    first = desk.page
    desk.open(kill(desk))
    assert bodies(desk.stored()) == BOXES[:2]
    first.errors.clear()


def test_a_save_whose_answer_is_lost_is_no_conflict(desk):
    desk.claim().open()
    desk.page.route("**/labels/", lambda route: (route.fetch(), route.abort()), times=1)
    desk.drag(*BOXES[0])
    desk.wait_for_state("Offline: kept in this browser")
    desk.press("Delete")
    desk.drag(*BOXES[1])
    assert bodies(desk.stored()) == [BOXES[1]]
    expect(desk.page.locator("#notices")).to_be_empty()
    desk.page.errors.clear()


def test_edits_outlive_an_expired_login(desk):
    desk.claim().open()
    desk.page.context.clear_cookies(name="crowdlens_session")
    desk.drag(*BOXES[0])
    desk.wait_for_state("Signed out: kept in this browser")
    desk.button("Sign in").click()
    desk.page.get_by_label("Sign-in name").fill(desk.name)
    desk.page.get_by_label("Password").fill(PASSWORD)
    desk.button("Sign in").click()
    desk.wait_for_state("Saved")
    desk.page.reload()
    assert [one["body"] for one in desk.people] == BOXES[:1]
    assert desk.read("editor.task.revision") == 1
    desk.page.errors.clear()


def test_edits_left_on_another_frame_are_saved_and_only_by_their_author(desk):
    desk.claim().open()
    left = desk.task
    desk.page.route("**/labels/", lambda route: route.abort())
    desk.drag(*BOXES[0])
    desk.wait_for_state("Offline: kept in this browser")
    desk.page.close()
    desk.page.errors.clear()

    later = desk.page.context.new_page()
    later.clock.set_fixed_time("2099-01-01")
    colleague = type(desk)(later, desk.url, desk.world, "colleague").claim().open()
    assert colleague.people == []
    expect(later.locator("#notices")).to_be_empty()

    desk = type(desk)(later, desk.url, desk.world, "annotator")
    desk.task = desk.api("queue/next/", "POST", {"dataset": desk.world["dataset"], "after": left["id"]})
    desk.open()
    wait_for(lambda: bodies(desk.api(f"tasks/{left['id']}/")["labels"]) == BOXES[:1])


def test_the_second_of_two_tabs_is_told_of_the_conflict_and_both_keep_their_work(desk):
    desk.claim(person("shared", body=[400, 20, 440, 120])).open()
    second = copy.copy(desk).open(desk.page.context.new_page())
    desk.press("Tab", "ArrowRight", "q", "1")
    desk.drag(*BOXES[0])
    desk.stored()
    theirs = desk.read("editor.task.revision")

    second.page.route("**/labels/", lambda route: route.abort())
    second.press("Tab", "ArrowDown", "1")
    second.drag(*BOXES[1])
    second.page.unroute("**/labels/")
    merged = second.stored()
    second.see("Both sets of edits are kept. You both changed 1 person")
    second.see(f"the others are in revision {theirs}")
    assert bodies(merged) == [*BOXES[:2], [400, 21, 440, 121]]
    assert merged["people"][0]["occluded"]
    second.press("Control+z")
    assert bodies(second.stored()) == [BOXES[0], [400, 21, 440, 121]]


def test_two_people_get_different_frames_and_an_abandoned_claim_passes_on(portal, desk, desk_of):
    other = desk_of("colleague")
    desk.claim().open()
    other.claim().open()
    pictures = [one.page.request.get(one.url + one.task["image"]).body() for one in (desk, other)]
    assert pictures[0] != pictures[1]

    other.wait_for_prefetch()
    portal.shell(
        f"Frame.objects.filter(pk={desk.world['frames'][0]}).update(claimed_until='2000-01-01T00:00Z')"
    )
    while other.page.request.get(other.url + other.claim().task["image"]).body() != pictures[0]:
        other.page.request.post(
            f"{other.url}/api/tasks/{other.task['id']}/skip/", headers={"X-CSRFToken": CSRF}
        )
    desk.drag(*BOXES[0])
    desk.see("This frame has passed to someone else. Your work is kept as revision")
    desk.page.errors.clear()


def test_an_old_revision_is_shown_and_restored(desk):
    desk.claim(person("first", body=BOXES[0])).open()
    desk.press("Tab", "Delete")
    assert desk.stored()["people"] == []
    desk.page.get_by_role("tab", name="History").click()
    desk.page.get_by_role("button", name="Revision 1").click()
    desk.see("This is revision 1, with 1 person.")
    desk.press("Tab", "Delete")
    assert len(desk.people) == 1
    desk.button("Restore it").click()
    desk.see("Revision 3")
    assert bodies(desk.stored()) == BOXES[:1]
    desk.press("Control+z")
    assert desk.stored()["people"] == []


def test_the_page_is_frank_when_the_server_refuses_or_the_browser_cannot_keep_edits(desk):
    desk.claim().open()
    desk.page.route("**/labels/", lambda route: route.fulfill(status=400, json={"detail": "Not like this."}))
    desk.drag(*BOXES[0])
    desk.see("could not be saved, and are kept in this browser. Not like this.")
    with desk.page.expect_download() as download:
        desk.button("Download them").click()
    assert bodies(json.loads(download.value.path().read_text())) == BOXES[:1]

    desk.read("void (Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') })")
    desk.drag(*BOXES[1])
    desk.wait_for_state("Not saved: keep this tab open")
    desk.page.unroute("**/labels/")
    desk.button("Try again").click()
    assert bodies(desk.stored()) == BOXES[:2]
    desk.page.errors.clear()
