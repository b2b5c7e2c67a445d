from playwright.sync_api import expect

from tests.product import PASSWORD


def choose_password(page):
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()


def test_an_invitation_over_the_office_network(portal, page):
    """Under a name other than localhost, plain HTTP is an insecure origin, as it is from another machine."""
    office = portal.url.replace("127.0.0.1", "office.test")
    page.goto(portal.run("reset_link", portal.add_user("admin"), "--url", office).stdout.strip())
    assert not page.evaluate("isSecureContext")
    choose_password(page)

    page.get_by_role("link", name="People", exact=True).click()
    page.get_by_role("link", name="Invite someone").click()
    page.get_by_label("Sign-in name").fill("Night-Manager")
    page.get_by_role("checkbox", name="Manager").check()
    page.get_by_role("button", name="Make invitation link").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    link = page.get_by_label("Link", exact=True).input_value()
    assert link.startswith(office)

    page.get_by_role("button", name="Sign out").click()
    page.goto(link)
    choose_password(page)
    expect(page.get_by_role("link", name="night-manager")).to_be_visible()
    expect(page.get_by_role("link", name="People", exact=True)).to_have_count(0)
