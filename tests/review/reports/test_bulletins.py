import pytest

from inference.captioning.models import Caption
from review.incidents import judging
from tests.review.reports.conftest import content_of, incident_in, text_of

WORDS = "people run across a hall"


def test_a_day_tells_of_what_was_measured_and_leaves_false_alarms_out(incident, client_as):
    client = client_as("manager")
    judging.decide(incident, client.user, verdict="confirmed")
    judging.decide(
        incident_in(incident.analysis, 40, 41, text="A flag moved."), client.user, verdict="false_alarm"
    )
    incident_in(incident.analysis, 50, 51, text="More ran.")
    assert client.get("/api/reports/period/bulletin/").json()["text"].splitlines() == [
        f"{incident.camera.site}, Monday 2 March 2026",
        "",
        "Gate was busiest at 12:00, with about 5 people in view. Door: 6 in, 0 out.",
        "The figures cover under 1% of the time. Nothing is known of the rest.",
        "",
        "2 incidents, apart from 1 false alarm:",
        "- People ran. Confirmed by a manager.",
        "- More ran. Not yet reviewed.",
    ]


def caption(incident, state, by):
    Caption.objects.all().delete()
    Caption.objects.create(
        camera=incident.camera, incident=incident, subject="incident", t=0, at=incident.starts_at,
        state=state, text=WORDS, model_text=WORDS, judged_by=by,
    )  # fmt: skip


@pytest.mark.parametrize(("state", "is_shown"), [("written", False), ("accepted", True)])
def test_a_caption_enters_no_report_until_it_is_accepted(incident, client_as, exported, state, is_shown):
    client = client_as("manager")
    caption(incident, state, client.user)
    urls = (
        *(f"/api/incidents/{incident.pk}/bulletin/", f"/incidents/{incident.pk}/bulletin/"),
        *("/api/reports/period/bulletin/", "/api/reports/period/incidents/csv/", "/reports/"),
    )
    files = exported(client, incident)
    pdfs = content_of(client.get("/api/reports/period/pdf/")), files[f"incident-{incident.pk}.pdf"]
    for text in [*(client.get(url).text for url in urls), *map(text_of, pdfs), files["report.json"].decode()]:
        assert (WORDS in text) == (f"Model-written, accepted by {client.user}" in text) == is_shown
