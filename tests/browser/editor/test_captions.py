from playwright.sync_api import expect


def test_a_caption_outlasts_a_lost_connection_and_reaches_the_lead(desk, desk_of):
    page, words = desk.claim().open().page, "People <b>wait</b> by a door."
    page.get_by_role("tab", name="Caption").click()
    page.route(
        "**/captions/", lambda route: route.abort() if route.request.method == "PUT" else route.fallback()
    )
    page.get_by_label("Your caption").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator("#caption-state")).to_contain_text("Not saved")
    page.unroute("**/captions/")
    desk.open()
    page.errors.clear()
    page.get_by_role("tab", name="Caption").click()
    expect(page.get_by_label("Your caption")).to_have_value(words)

    lead = desk_of("lead")
    lead.page.goto(lead.url + lead.api(f"frames/{desk.world['frames'][0]}/task/", "POST")["url"])
    expect(lead.page.locator("#stage")).to_be_focused()
    lead.page.get_by_role("tab", name="Caption").click()
    listed = lead.page.locator("#captions")
    expect(listed).to_contain_text(f"{words}{desk.name}, not accepted yet")
    listed.get_by_role("button", name="Accept").click()
    expect(listed).not_to_contain_text("not accepted")
