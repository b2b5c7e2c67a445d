from datetime import timedelta

import pytest
from django.core.files.storage import default_storage

from footage.deleting import delete
from inference.models import Analysis, Candidate, Incident, Outbox
from tests.inference.footage import NOON, perceived

BRIEF_THEN_LONG = [12] * 6 + [2] * 24 + [16] * 14 + [2] * 6


@pytest.fixture
def manager(limited, run_jobs, client_as):
    perceived(limited, NOON, BRIEF_THEN_LONG)
    run_jobs()
    return client_as("manager")


@pytest.fixture
def set_to(manager, limited, run_jobs):
    def set_to(level):
        reply = manager.patch(f"/api/cameras/{limited.pk}/sensitivity/", {"crowding": level}, format="json")
        assert reply.json()["crowding"] == level
        assert {job.state for job in run_jobs()} == {"done"}
        return list(Incident.objects.standing())

    return set_to


def test_each_level_raises_what_its_preview_said_even_without_footage(manager, limited, set_to):
    before = Incident.objects.get()
    delete(limited.recordings.get(), None)
    preview = manager.get(f"/api/cameras/{limited.pk}/sensitivity/preview/").json()
    said = {one["level"]: one["latest"] for one in preview["levels"] if one["kind"] == "crowding"}
    assert {level: len(found) for level, found in said.items()} == {
        "off": 0,
        "low": 0,
        "normal": 1,
        "high": 2,
    }
    for level in ("high", "off", "low", "normal"):
        assert [one.text for one in set_to(level)] == [one["text"] for one in said[level]]
    assert list(Incident.objects.standing()) == [before]
    assert list(Outbox.objects.values_list("recomputed", flat=True)) == [False, True]


def test_an_analysis_of_the_first_release_is_interpreted_again_for_another_level(set_to):
    Candidate.objects.all().delete()
    analysis = Analysis.objects.get()
    Analysis.objects.update(sensitivity={}, checkpoint={"count_after": 2})
    assert default_storage.exists(analysis.chunks.first().percepts)
    assert len(set_to("high")) == 2


@pytest.mark.parametrize("levels", [{"crowding": "loud"}, {"riots": "low"}, {"other": "low"}, []])
def test_an_unknown_kind_or_level_is_refused(client_as, camera, levels):
    reply = client_as("manager").patch(f"/api/cameras/{camera.pk}/sensitivity/", levels, format="json")
    assert (reply.status_code, camera.sensitivities.count()) == (400, 0)


def test_the_page_takes_the_same_queries_for_more_footage(
    manager, limited, run_jobs, django_assert_max_num_queries
):
    for hours in (1, 2, 3):
        perceived(limited, NOON + timedelta(hours=hours), [12] * 6)
    run_jobs()
    with django_assert_max_num_queries(10):
        page = manager.get(f"/cameras/{limited.pk}/sensitivity/?kind=crowding&level=high")
    assert page.text.count("Hall was over its limit") == 5
