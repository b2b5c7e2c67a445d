from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from accounts import links, people
from accounts.audit import record
from accounts.models import Token, User
from accounts.tokens import create_token
from vision.errors import BadInput


def with_token(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"}, enforce_csrf_checks=True)


def patch(admin, person, **changes):
    return admin.patch(f"/api/people/{person.pk}/", changes, format="json")


@pytest.mark.parametrize("url", ["/people/invite/", "/api/people/"])
@pytest.mark.parametrize(
    ("username", "roles", "cause"),
    [
        ("ADMIN-1", ["ml"], "is taken"),
        ("hid\u200bden", ["ml"], "visible"),
        ("ß" * 100, ["ml"], "1 to 150"),
        ("new", ["king"], "not"),
        ("new", [], "roles"),
    ],
)
def test_a_bad_invitation_names_its_cause(admin, url, username, roles, cause):
    reply = admin.post(url, {"username": username, "roles": roles})
    assert cause in str(reply.context["form"].errors.as_data() if reply.context else reply.text)
    assert User.objects.count() == 1


def test_a_change_of_roles_applies_at_once_and_is_audited(admin, client_as):
    person = client_as("manager")
    admin.post(f"/people/{person.user.pk}/", {"roles": ["admin", "ml"]})
    latest = person.get("/api/audit/").json()["results"][0]
    assert (latest["user"], latest["details"]) == (
        "admin-1",
        {"before": ["manager"], "after": ["ml", "admin"]},
    )


def test_deactivation_ends_every_way_in_for_good(admin, client_as, client, sign_in):
    session = client_as("manager")
    person = session.user
    script, link = with_token(create_token(person, "script")[1]), links.issue(person).path
    assert script.get("/api/me/").status_code == 200

    admin.post(f"/people/{person.pk}/deactivate/")
    assert admin.post(f"/api/people/{person.pk}/link/").status_code == 400
    assert patch(admin, person, is_active=True).json()["status"] == "invited"
    assert [each.get("/api/me/").status_code for each in (session, script)] == [401, 401]
    assert client.get(link).status_code == 410
    assert "do not match" in sign_in(person.username).text


def test_the_last_administrator_cannot_be_removed(admin):
    people.add_person("never-came", ["admin"], by=admin.user)
    refusals = [
        admin.post(f"/people/{admin.user.pk}/deactivate/", follow=True),
        admin.post(f"/people/{admin.user.pk}/", {"roles": ["manager"]}),
        patch(admin, admin.user, is_active=False, name="Renamed"),
        patch(admin, admin.user, roles=["ml"]),
    ]
    assert all("only administrator" in reply.text for reply in refusals)
    assert [str(person) for person in people.administrators()] == ["admin-1"]


def test_a_former_administrator_cannot_use_a_link_that_they_kept(admin, client, user_with):
    kept = admin.post(f"/api/people/{user_with('admin').pk}/link/").json()["url"]
    assert patch(admin, admin.user, roles=["manager"]).status_code == 200
    assert client.get(kept).status_code == 410


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(client_as):
    owner, other = client_as("ml"), client_as("admin")
    secret = owner.post("/account/", {"name": "Nightly export"}).context["secret"]
    token = Token.objects.get()
    assert secret not in owner.get("/account/").text + owner.get("/api/me/tokens/").text + str(vars(token))

    script = with_token(secret)
    assert script.get("/api/people/").status_code == 403
    second = script.post("/api/me/tokens/", {"name": "Second"}).json()["secret"]
    assert Token.objects.get(pk=token.pk).used_at

    assert other.delete(f"/api/me/tokens/{token.pk}/").status_code == 404
    owner.post(f"/account/tokens/{token.pk}/revoke/")
    assert [with_token(each).get("/api/me/").status_code for each in (secret, second)] == [401, 200]


@pytest.mark.parametrize("url", ["/account/", "/api/me/tokens/"])
def test_a_session_cannot_write_without_the_csrf_token(user_with, url):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(user_with("ml"), backend="django.contrib.auth.backends.ModelBackend")
    assert browser.post(url, {"name": "Forged"}).status_code == 403


def test_the_audit_log_is_searched_by_words_and_stays_text(admin):
    record(admin.user, "deleted recording", "<b>Östra</b> 100%.mp4", note="<b>late</b>")
    record(None, "added recording", "west.mp4")
    page = admin.get("/audit/", {"search": "östra ADMIN-1 deleted"})
    assert [entry.action for entry in page.context["page"]] == ["deleted recording"]
    assert "<b>" not in page.text
    assert admin.get("/api/audit/", {"search": "%"}).json()["count"] == 1


@pytest.mark.parametrize("url", ["/people/", "/audit/", "/api/people/", "/api/audit/"])
def test_query_counts_are_fixed(admin, client_as, django_assert_num_queries, url):
    for _ in range(4):
        client_as("ml")
    with django_assert_num_queries(4):
        assert admin.get(url).status_code == 200


def test_the_reset_link_command(client, user_with):
    def reset_link(*arguments):
        call_command("reset_link", *arguments, "--url", "http://testserver/", stdout=(output := StringIO()))
        return client.get(output.getvalue().strip()).context["person"]

    assert reset_link() is None
    first = user_with("admin")
    assert reset_link() == first
    second = user_with("admin")
    assert reset_link("ADMIN-2") == second
    for arguments in ([], ["nobody"]):
        with pytest.raises(BadInput, match="Administrators: admin-1, admin-2"):
            reset_link(*arguments)
