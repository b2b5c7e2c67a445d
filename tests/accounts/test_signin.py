from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F

from accounts import links
from accounts.models import AuditEntry
from tests.product import PASSWORD


@pytest.mark.parametrize("typed", ["gate-büro", "GATE-BÜRO", "  Gate-Bu\u0308ro "])
def test_a_name_may_be_typed_in_any_case(user_with, sign_in, typed):
    user_with("manager", username="Gate-Büro")
    assert sign_in(typed).client.get("/api/me/").json()["username"] == "gate-büro"


def test_a_wrong_name_and_a_wrong_password_look_alike(user_with, sign_in):
    user_with("manager", username="manager")
    for reply in (sign_in("manager", "wrong"), sign_in("typed in the wrong box")):
        assert "do not match" in reply.text
    assert list(AuditEntry.objects.values_list("action", "subject")) == [("failed to sign in", "manager")]


@pytest.mark.parametrize(("wanted", "reached"), [("/jobs/", "/jobs/"), ("https://elsewhere.test/", "/")])
def test_signing_in_leads_only_to_our_own_pages(user_with, sign_in, wanted, reached):
    assert sign_in(user_with("ml").username, next=wanted).url == reached


@pytest.fixture
def locked_out(user_with, sign_in):
    person = user_with("manager", username="manager")
    for typed in ("manager", "Manager", "MANAGER", " manager", "mAnager"):
        sign_in(typed, "wrong")
    return person


def test_five_failures_lock_out_that_name_at_that_address(locked_out, user_with, sign_in):
    refusal = sign_in("manager")
    assert refusal.status_code == 429
    assert "15 min" in refusal.text
    assert sign_in(user_with("ml").username).status_code == 302
    assert sign_in("manager", address="127.0.0.2").status_code == 302


def test_a_lockout_ends_by_itself(locked_out, sign_in):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("manager").status_code == 302


def test_a_reset_link_lifts_a_lockout(locked_out, client, sign_in):
    client.post(links.issue(locked_out).path, {"password": PASSWORD, "again": PASSWORD})
    assert sign_in("manager").status_code == 302


@pytest.mark.parametrize("url", ["/account/password/", "/api/me/password/"])
def test_changing_a_password_ends_other_sessions(client_as, sign_in, url):
    here = client_as("annotator")
    elsewhere = sign_in(here.user.username).client
    new = {"password": "another long phrase", "again": "another long phrase"}
    assert "not your current password" in here.post(url, {"current": "wrong", **new}).text
    assert "too short" in here.post(url, {"current": PASSWORD, "password": "x7", "again": "x7"}).text

    here.post(url, {"current": PASSWORD, **new})
    assert [client.get("/api/me/").status_code for client in (here, elsewhere)] == [200, 401]
    assert sign_in(here.user.username, new["password"]).status_code == 302
