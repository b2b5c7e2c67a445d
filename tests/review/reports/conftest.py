from datetime import timedelta

import pypdfium2
import pytest

from inference.models import Incident
from tests.inference.footage import NOON, made_up


def incident_in(analysis, start_s, end_s, **fields):
    given = {"kind": "dispersal", "confidence": 0.9, "text": "People ran.", "signals": ["speed"]} | fields
    times = {"starts_at": start_s, "raised_at": (start_s + end_s) / 2, "ends_at": end_s}
    times = {name: analysis.starts_at + timedelta(seconds=t) for name, t in times.items()}
    return Incident.objects.create(camera=analysis.camera, analysis=analysis, **times, **given)


@pytest.fixture
def incident(camera):
    """Its footage has been deleted, so an export of it decodes nothing."""
    analysis = made_up(camera, NOON, 60, gaps=[(22, 26)])
    incident = incident_in(analysis, 30, 34)
    analysis.recording.delete()
    return Incident.objects.get(pk=incident.pk)


def content_of(response):
    assert response.status_code == 200
    return b"".join(response.streaming_content) if response.streaming else response.content


def text_of(pdf):
    return " ".join(
        " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)).split()
    )


@pytest.fixture
def exported(run_jobs):
    """Asks the API for an export, runs its job, and returns its files by name."""

    def export(client, incident, **options):
        made = client.post("/api/reports/exports/", {"incident": incident.pk, **options})
        assert made.status_code == 201, made.json()
        run_jobs()
        done = client.get(f"/api/reports/exports/{made.json()['id']}/").json()
        assert done["job"]["state"] == "done", done["job"]
        return {file["name"]: content_of(client.get(file["url"])) for file in done["files"]}

    return export
