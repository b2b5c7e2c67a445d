from playwright.sync_api import expect

from tests.browser.editor.desk import PATIENCE_MS, person

BODY = [20, 20, 120, 280]


def test_submitting_asks_about_proposals_and_opens_the_prefetched_frame(desk):
    desk.claim().open()
    first = desk.task
    desk.drag(*BODY)
    desk.press("Control+Enter")
    desk.see("1 person has proposals that you have not judged")
    desk.press("Escape")
    assert desk.api(f"tasks/{first['id']}/")["state"] == "open"

    expect(desk.page.locator("body")).to_have_attribute("data-ahead", "ready", timeout=PATIENCE_MS)
    desk.page.evaluate("window.samePage = true")
    desk.page.route("**/image/", lambda route: route.abort())
    desk.press("Control+Enter")
    desk.button("Reject and go on").click()
    desk.wait_for_frame(other_than=first)
    assert desk.page.evaluate("window.samePage")
    assert (desk.people, desk.ink_at("picture", 300, 300)[3]) == ([], 255)
    done = desk.api(f"tasks/{first['id']}/")
    assert (done["state"], done["labels"]["people"][0]["origins"]) == ("submitted", {"body": "drawn"})
    desk.page.unroute("**/image/")
    desk.page.errors.clear()

    second = {"url": desk.read("editor.task.url")}
    desk.press("d")
    desk.wait_for_frame(other_than=second)
    assert desk.people[0]["body"] == BODY
    desk.press("f")
    expect(desk.page).to_have_url(desk.url + second["url"])
    desk.press("Control+Enter")
    desk.button("Nobody here, go on").click()
    desk.wait_for_frame(other_than=second)
    desk.press("e", "Control+Enter")
    expect(desk.page).to_have_url(f"{desk.url}/labelling/", timeout=PATIENCE_MS)
    assert desk.api(second["url"].replace("/labelling", "tasks"))["labels"]["nobody"]
    desk.page.errors.clear()


def test_a_frame_that_could_not_be_handed_in_is_named_and_offered_again(desk):
    desk.claim(person("one", body=BODY)).open().wait_for_prefetch()
    desk.page.route("**/submit/", lambda route: route.abort(), times=1)
    desk.press("Tab", "q", "Control+Enter")
    desk.see("The previous frame was not handed in. The server cannot be reached.")
    desk.button("Open it").click()
    expect(desk.page).to_have_url(desk.url + desk.task["url"], timeout=PATIENCE_MS)
    desk.press("Control+Enter")
    desk.wait_for_frame(other_than=desk.task)
    done = desk.api(f"tasks/{desk.task['id']}/")
    assert (done["state"], done["labels"]["people"][0]["occluded"]) == ("submitted", True)
    desk.page.errors.clear()


def test_a_lead_returns_a_frame_with_a_pin_and_then_fixes_and_accepts_it(desk, desk_of):
    desk.claim(person("one", body=BODY))
    submit = f"tasks/{desk.task['id']}/submit/", "POST", {"base": 1}
    desk.api(*submit)
    lead = desk_of("lead").claim(queue="review").open()
    lead.press("m")
    lead.click(400, 300)
    lead.page.keyboard.type("<b>Missed</b> one")
    lead.press("Enter")
    lead.see("<b>Missed</b> one")
    lead.press("r")
    lead.button("Return the frame").click()
    expect(lead.page).to_have_url(f"{lead.url}/labelling/review/", timeout=PATIENCE_MS)

    desk.claim().open()
    desk.see("Returned")
    desk.see("<b>Missed</b> one")
    assert desk.ink_at("labels", 403, 297) == [255, 162, 69, 255]
    desk.page.get_by_label("Done").check()
    expect(desk.page.locator("#comment-count")).to_be_empty()
    desk.api(*submit)

    lead.claim(queue="review").open()
    lead.press("Tab", "ArrowRight", "Control+Enter")
    expect(lead.page).to_have_url(f"{lead.url}/labelling/review/", timeout=PATIENCE_MS)
    lead.task = lead.api(f"tasks/{lead.task['id']}/")
    assert (lead.task["state"], lead.task["labels"]["people"][0]["body"][0]) == ("accepted", 21)
    lead.open().press("f")
    expect(lead.page.get_by_role("heading", level=1)).to_have_text("1.jpg")


def test_the_model_proposes_and_people_are_carried_forward_without_duplicates(desk):
    desk.claim().open()
    desk.press("p")
    desk.see("people with proposals")
    proposed = desk.people
    assert len(proposed) >= 5
    assert {origin for one in proposed for origin in one["origins"].values()} == {"model"}
    desk.press("p")
    desk.see("Found nobody new.")

    desk.press("Tab", "q", "a", "x")
    judged = desk.people
    assert set(judged[0]["origins"].values()) == {"accepted"}
    assert judged[1:] == proposed[2:]
    desk.button("Adjust").click()
    desk.page.get_by_label("Start each new frame with").select_option("model")
    desk.button("Adjust").click()
    desk.press("Control+Enter", "Enter")
    desk.wait_for_frame(other_than=desk.task)

    desk.see("people with proposals")
    desk.press("Shift+X", "c")
    desk.see("people with proposals")
    carried = desk.people
    assert len(carried) == len(judged)
    assert carried[0]["occluded"]
    assert {origin for one in carried for origin in one["origins"].values()} == {"model"}
    desk.press("p", "Shift+A")
    assert abs(len(desk.stored()["people"]) - len(proposed)) <= 2

    # A drawn head is completed with the model's own body box, not with one by proportion.
    target = max(desk.read("editor.seen.labels.people"), key=lambda one: (one["head_shoulder"] or [0] * 4)[3])
    desk.press("Control+a", "Delete", "2")
    desk.drag(*target["head_shoulder"])
    assert desk.people[0]["body"] == target["body"]
