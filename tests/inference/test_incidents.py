"""Incidents from made-up percepts: their sentences, spans, news and series."""

from datetime import timedelta

import pytest

from footage.cameras import save_camera
from footage.recordings import set_start
from footage.scene import save_scene, scene_of
from inference.incidents import add_by_hand, signals_of
from inference.models import Analysis, Incident, Measurement, Outbox
from inference.signals import incident_raised
from tests.inference.footage import NOON, made_up, perceived, report_of
from vision.errors import BadInput

SURGE = [4] * 5 + [12] * 20 + [24] * 10 + [4] * 5


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def spans():
    return list(Incident.objects.standing().values_list("kind", "starts_at", "raised_at", "ends_at", "text"))


def test_crowding_is_told_charted_summed_and_announced_at_each_severity(
    limited, run_jobs, client_as, django_capture_on_commit_callbacks
):
    heard = []

    def hear(entry, **_):
        heard.append(entry.severity)

    incident_raised.connect(hear)
    perceived(limited, NOON, SURGE)
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    incident, zone = Incident.objects.get(), limited.zones.get()
    assert incident.text == (
        "Crowding at Gate, 12:00:06: Hall was over its limit of 10 people for 29 s, "
        "with up to 24 (3.0 a square metre, Fruin level F)."
    )
    assert (incident.zone, incident.where, heard) == (zone, [0, 0, 1, 1], ["warning", "critical"])
    people, density = signals_of(incident)
    assert (people.threshold, max(people.values), people.t[0], density.threshold) == (10, 24, -6, 1.25)
    [minute] = client_as("manager").get("/api/measurements/", {"camera": limited.pk}).json()["results"]
    assert minute["levels"] == {"quiet": 10, "busy": 0, "crowded": 30}
    assert minute["zones"][0]["fruin_s"] == {"A": 10, "B": 0, "C": 0, "D": 20, "E": 0, "F": 10}

    save_scene(limited, lines=[])
    run_jobs()
    assert (Incident.objects.get(), Outbox.objects.count()) == (incident, 2)
    assert (incident.recomputed_at, bool(Incident.objects.get().recomputed_at)) == (None, True)


def test_sentences_follow_names_and_times(limited, run_jobs, user_with):
    recording = perceived(limited, NOON, SURGE).recording
    run_jobs()
    add_by_hand(limited, user_with("manager"), "crowding", at(10), at(20), note=" A  queue. ")
    limited.name = "Gate <2>"
    save_camera(limited, None)
    save_scene(limited, zones=[scene_of(limited)["zones"][0] | {"name": "Süd"}])
    set_start(recording, at(3600), None)
    run_jobs()
    found, by_hand = Incident.objects.standing()
    assert found.text.startswith("Crowding at Gate <2>, 13:00:06: Süd was over")
    assert report_of(Analysis.objects.get())["incidents"][0]["text"] == found.text
    assert by_hand.text == "Crowding at Gate <2>, 12:00:10: A queue."


@pytest.mark.parametrize(
    ("kind", "end_s", "note"), [("riot", 1, ""), ("other", -1, ""), ("other", 1, "x" * 501)]
)
def test_a_bad_incident_by_hand_is_refused(camera, user_with, kind, end_s, note):
    with pytest.raises(BadInput):
        add_by_hand(camera, user_with("manager"), kind, NOON, at(end_s), note=note)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_consecutive_recordings_give_the_incident_of_one_in_whatever_order(limited, run_jobs, order):
    perceived(limited, NOON, SURGE)
    run_jobs()
    whole = spans()
    Analysis.objects.all().delete()
    Incident.objects.all().delete()
    for part in order:
        start_s, end_s = ((0, 11), (11, 22), (22, 40))[part]
        perceived(limited, at(start_s), SURGE[start_s:end_s])
        run_jobs()
    assert spans() == whole
    assert Incident.objects.count() == 1

    save_scene(limited, lines=[])
    run_jobs()
    assert (spans(), {one.state for one in Analysis.objects.all()}) == (whole, {"done"})


def test_a_recording_that_is_moved_away_no_longer_goes_on_from_the_one_before(limited, run_jobs):
    perceived(limited, NOON, [12] * 6)
    second = perceived(limited, at(6), [12] * 6)
    run_jobs()
    assert [(start, end) for _, start, _, end, _ in spans()] == [(NOON, at(11))]
    set_start(second.recording, at(600), None)
    run_jobs()
    assert (spans(), Incident.objects.withdrawn().count()) == ([], 1)


def test_a_blind_camera_is_a_fault_and_a_gap_and_never_nobody(camera, run_jobs):
    perceived(camera, NOON, [6] * 50 + [None] * 40)
    run_jobs()
    perceived(camera, at(90), [None] * 35 + [6] * 5)
    run_jobs()
    assert Incident.objects.get().text == (
        "Camera fault at Gate, 12:00:49: the picture was black for 75 s, so nobody could be counted."
    )
    minutes = [(row.starts_at.minute, row.count_sum / row.samples) for row in Measurement.objects.all()]
    assert minutes == [(0, 6), (2, 6)]
    assert [one.gaps for one in Analysis.objects.order_by("starts_at")] == [[[50, 90]], [[0, 35]]]


@pytest.mark.parametrize(("hour", "usual"), [(12, None), (15, 30)])
def test_a_crowd_is_unusual_only_outside_the_daily_rush(camera, run_jobs, hour, usual):
    for days in (1, 2, 3):
        made_up(camera, NOON - timedelta(days=days), 600, count=90)
        made_up(camera, NOON - timedelta(days=days, hours=-3), 600, count=10)
    made_up(camera, NOON + timedelta(days=1, hours=3), 600, count=500)
    perceived(camera, NOON.replace(hour=hour), [80] * 20)
    run_jobs()
    assert [one.facts["usual"] for one in Incident.objects.all()] == ([usual] if usual else [])
