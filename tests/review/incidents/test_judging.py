from datetime import UTC, datetime, timedelta

import pytest

from accounts.models import AuditEntry
from annotation.clips.models import Clip
from footage.recordings import set_start
from inference import incidents
from inference.models import Incident
from tests.inference.footage import NOON, made_up
from tests.review.raised import raised


@pytest.fixture
def incident(camera):
    return raised(made_up(camera, NOON, 60))


def change(client, incident, **wanted):
    return client.patch(f"/api/incidents/{incident.pk}/review/", wanted, format="json")


def undo(client, incident):
    return client.post(f"/api/incidents/{incident.pk}/undo/")


def read(client, incident):
    return client.get(f"/api/incidents/{incident.pk}/review/").json()


def test_a_verdict_is_shared_and_audited_and_giving_it_twice_is_one_step(manager, client_as, incident):
    for _ in range(2):
        assert change(manager, incident, verdict="confirmed", revision=0).status_code == 200
    seen = read(client_as("ml"), incident)
    assert [seen["review"][name] for name in ("verdict", "judged_by", "revision")] == [
        "confirmed",
        manager.user.pk,
        1,
    ]
    assert [(step["action"], step["text"]) for step in seen["history"]] == [("verdict", incident.text)]
    entry = AuditEntry.objects.get(action="judged incident")
    assert (entry.user, entry.subject_key, entry.details) == (
        manager.user,
        f"inference.incident:{incident.pk}",
        {"step": "Confirmed"},
    )


def test_a_colleague_is_overruled_only_by_someone_who_has_seen_their_verdict(manager, client_as, incident):
    other = client_as("manager")
    change(manager, incident, verdict="confirmed", revision=0)
    for unseen in ({"revision": 0}, {}):
        refused = change(other, incident, verdict="false_alarm", assignee=other.user.pk, **unseen)
        assert refused.status_code == 409
        assert f"{manager.user} got there first: Confirmed" in refused.json()["detail"]
    assert len(read(other, incident)["history"]) == 1
    assert change(other, incident, assignee=other.user.pk, revision=0).status_code == 200
    assert (
        change(other, incident, verdict="false_alarm", revision=2).json()["review"]["verdict"]
        == "false_alarm"
    )
    assert undo(manager, incident).status_code == 409
    restored = undo(other, incident).json()["review"]
    assert (restored["verdict"], restored["judged_by"]) == ("confirmed", manager.user.pk)


def test_undo_walks_back_through_ones_own_steps_and_keeps_them_in_the_history(manager, incident):
    change(manager, incident, assignee=manager.user.pk)
    manager.post(f"/api/incidents/{incident.pk}/notes/", {"text": "A pigeon"})
    change(manager, incident, verdict="false_alarm")
    change(manager, incident, verdict="")
    states = [undo(manager, incident).json()["review"] for _ in range(4)]
    me = manager.user.pk
    assert [(each["verdict"], each["assignee"]) for each in states] == [
        ("false_alarm", me),
        ("", me),
        ("", me),
        ("", None),
    ]
    assert [bool(step["undone_at"]) for step in read(manager, incident)["history"]] == [True] * 4
    assert "nothing to undo" in undo(manager, incident).json()["detail"]
    assert manager.get("/api/inbox/", {"q": "pigeon"}).json()["count"] == 0


def test_bad_changes_are_refused_with_their_cause(manager, user_with, incident):
    assert "active manager" in change(manager, incident, assignee=user_with("ml").pk).text
    for wanted in ({"verdict": "maybe"}, {"assignee": 10**30}, {"assignee": "me"}):
        assert change(manager, incident, **wanted).status_code == 400
    for text in ("  ", "x" * 2001, "a\0b"):
        assert manager.post(f"/api/incidents/{incident.pk}/notes/", {"text": text}).status_code == 400
    assert read(manager, incident)["history"] == []


def test_a_judged_incident_outlasts_an_analysis_that_no_longer_finds_it(manager, incident):
    analysis, unjudged = incident.analysis, raised(incident.analysis, 30)
    change(manager, incident, verdict="confirmed")
    incidents.drop(analysis.findings.all())
    listed = manager.get("/api/inbox/", {"state": "any"}).json()["results"]
    assert [(each["id"], each["withdrawn"], each["review"]["verdict"]) for each in listed] == [
        (incident.pk, True, "confirmed")
    ]
    assert "No longer found" in manager.get("/incidents/?state=confirmed").text
    assert "no longer finds this incident" in manager.get(f"/incidents/{unjudged.pk}/").text

    assert raised(analysis, 6, length_s=9) == incident
    html = manager.get(f"/incidents/{incident.pk}/parts/").json()["html"]
    assert ("Confirmed" in html["about"], "no longer" in html["about"].lower()) == (True, False)
    assert f"It then read: {incident.text}" in html["history"]


def test_a_verdict_on_a_fight_is_a_labelled_clip_that_follows_it(manager, incident):
    fight = raised(incident.analysis, 20, "fight", length_s=5)
    change(manager, incident, verdict="confirmed")
    steps = [
        (lambda: change(manager, fight, verdict="confirmed"), [(fight.pk, True)]),
        (lambda: change(manager, fight, verdict="false_alarm"), [(fight.pk, False)]),
        (lambda: undo(manager, fight), [(fight.pk, True)]),
        (lambda: undo(manager, fight), []),
    ]
    for step, clips in steps:
        step()
        assert list(Clip.objects.values_list("incident", "fight")) == clips


def add(client, camera, starts_at="2026-03-02T12:00:20", ends_at="2026-03-02T12:00:30", **described):
    times = {"starts_at": starts_at, "ends_at": ends_at}
    return client.post("/api/inbox/", {"camera": camera.pk, "kind": "other", **times, **described})


def test_an_incident_added_by_hand_is_confirmed_and_stays_on_its_footage(manager, camera):
    recording = made_up(camera, NOON, 60).recording
    added = add(manager, camera, note="Someone fell").json()
    assert (added["text"], added["review"]["verdict"]) == (
        "Other incident at Gate, 12:00:20: Someone fell",
        "confirmed",
    )
    set_start(recording, NOON + timedelta(hours=2), None)
    moved = Incident.objects.get()
    assert (moved.ends_at, "14:00:20" in moved.text) == (NOON + timedelta(hours=2, seconds=30), True)
    assert "Added by hand" in manager.get(added["page"]).text


def test_typed_times_are_the_sites_and_an_unclear_one_is_refused(manager, camera):
    add(manager, camera, "2026-07-01T09:00", "2026-07-01T09:01")
    assert Incident.objects.get().starts_at == datetime(2026, 7, 1, 8, tzinfo=UTC)
    assert "came twice" in add(manager, camera, "2026-10-25T01:30", "2026-10-25T03:00").text
    assert "must end after" in add(manager, camera, "2026-07-01T09:00", "2026-07-01T08:00").text
    assert add(manager, camera, "0001-01-01T00:00", "0001-01-01T00:01").status_code == 400
    assert Incident.objects.count() == 1
