import pytest
from django.test import Client
from django.utils import timezone

from accounts import links
from accounts.models import Link, User
from accounts.roles import Role
from vision.errors import BadInput

pytestmark = pytest.mark.django_db

CHOSEN = {"password": "a phrase of my own", "again": "a phrase of my own"}


def test_the_first_administrator_gets_every_role_and_the_link_works_once(client):
    path = links.issue(None).path
    assert client.post(path, {"username": "Administrator", **CHOSEN}).url == "/"
    assert client.get("/api/me/").json()["roles"] == Role.values
    assert Client().post(path, {"username": "second", **CHOSEN}).status_code == 410
    assert User.objects.count() == 1


def test_the_first_link_is_void_once_there_is_an_administrator(client, user_with):
    path = links.issue(None).path
    user_with("admin")
    assert client.get(path).status_code == 410


def test_an_invitation_survives_a_preview_and_works_once(admin, client, sign_in):
    url = admin.post("/people/invite/", {"username": "Lead", "roles": ["lead", "annotator"]}).context["url"]
    assert url.split("/")[-2] not in str(list(Link.objects.values()))
    assert client.get(url).status_code == 200
    client.post(url, CHOSEN)
    assert sign_in("lead", CHOSEN["password"]).client.get("/api/me/").json()["roles"] == ["annotator", "lead"]
    assert client.get(url).status_code == 410


def test_an_invitation_by_api(admin, client):
    invited = admin.post("/api/people/", {"username": "ml", "roles": ["ml"]}, format="json").json()
    client.post(invited["link"]["url"], CHOSEN)
    assert admin.get(f"/api/people/{invited['id']}/").json()["status"] == "active"


def test_a_reset_replaces_the_earlier_link_and_ends_old_sessions(admin, client, client_as):
    forgetful = client_as("manager")
    earlier, later = (admin.post(f"/api/people/{forgetful.user.pk}/link/").json()["url"] for _ in range(2))
    assert client.get(earlier).status_code == 410
    assert forgetful.get("/api/me/").status_code == 200
    client.post(later, CHOSEN)
    assert forgetful.get("/api/me/").status_code == 401


def test_a_link_expires(client, user_with):
    path = links.issue(user_with("manager")).path
    Link.objects.update(expires_at=timezone.now())
    assert client.post(path, CHOSEN).status_code == 410


def test_of_two_who_opened_one_link_only_the_first_succeeds(user_with):
    secret = links.issue(user_with("manager")).path.split("/")[-2]
    first, second = links.find(secret), links.find(secret)
    links.redeem(first, "the first long phrase")
    with pytest.raises(BadInput, match="already been used"):
        links.redeem(second, "the second long phrase")


@pytest.mark.parametrize(
    ("password", "again", "cause"),
    [
        ("x7!", "x7!", "too short"),
        ("password123", "password123", "too common"),
        ("administrator7", "administrator7", "too similar"),
        ("a phrase of my own", "a phrase of my won", "differ"),
    ],
)
def test_a_poor_password_is_refused_and_the_link_kept(client, password, again, cause):
    path = links.issue(None).path
    assert (
        cause in client.post(path, {"username": "administrator", "password": password, "again": again}).text
    )
    assert client.get(path).status_code == 200
