from playwright.sync_api import expect


def test_the_api_page_makes_calls_and_needs_nothing_from_outside(portal, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    portal.sign_in(page, "annotator")
    page.get_by_role("link", name="API", exact=True).click()
    operation = page.locator("#operations-me-me_tokens_create")
    # A long list draws only what is in view.
    page.get_by_placeholder("Filter by tag").fill("me")
    operation.get_by_role("button").first.click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("crowdlens_")
    assert [url for url in requested if not url.startswith((portal.url, "data:"))] == []
