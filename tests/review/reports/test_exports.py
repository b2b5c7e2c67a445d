import csv
import hashlib
import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import AuditEntry
from footage.cameras import camera_named
from footage.models import Recording
from inference.models import Analysis, Incident, Outbox
from review.alerts.acknowledging import acknowledge
from review.alerts.destinations import save_destination
from review.alerts.models import Destination
from review.incidents import judging
from review.reports.exports import expire
from review.reports.models import Export
from tests.inference.footage import NOON, made_up
from tests.review.alerts.conftest import send
from tests.review.alerts.receiver import Receiver
from tests.review.reports.conftest import incident_in, text_of

NOTE = "<b>Ελλάδα</b> **Москва** {nb} 東京 서울 🚉"


def test_the_zip_tells_the_whole_story(incident, client_as, user_with, exported):
    client = client_as("manager")
    with Receiver() as receiver:
        address = receiver.addresses["webhook"]
        save_destination(Destination(), user_with("admin"), name="Desk", channel="webhook", address=address)
        Outbox.objects.create(incident=incident, severity="warning")
        send()
    acknowledge(incident, client.user)
    judging.decide(incident, client.user, verdict="confirmed")
    judging.add_note(incident, client.user, NOTE)
    Incident.objects.update(recomputed_at=timezone.now())
    Analysis.objects.update(model_versions={"counter": {"name": "gate-1", "version": "abc123"}})

    files = exported(client, incident, cameras=[camera_named("../Stairs").pk])
    packed = files[f"incident-{incident.pk}.zip"]
    archive = zipfile.ZipFile(io.BytesIO(packed))
    sums = dict(line.split("  ")[::-1] for line in archive.read("SHA256SUMS").decode().splitlines())
    others = set(archive.namelist()) - {"SHA256SUMS"}
    assert sums == {name: hashlib.sha256(archive.read(name)).hexdigest() for name in others}
    assert not any("/" in name for name in others)
    assert hashlib.sha256(packed).hexdigest() in str(AuditEntry.objects.get(action="finished export").details)

    report = json.loads(archive.read("report.json"))
    own, other = report["cameras"]
    assert own["no_measurements"] == [
        {"from": "2026-03-02 12:00:22.000+00:00", "to": "2026-03-02 12:00:26.000+00:00"}
    ]
    assert other["no_footage"] == other["no_measurements"] == [other["span"]]
    assert report["alerts"][0]["sent_at"] < report["acknowledgements"][0]["at"]
    assert report["history"][-1]["text"] == NOTE

    rows = list(csv.DictReader(io.StringIO(archive.read(own["measurements"]["file"]).decode("utf-8-sig"))))
    counts = [(row["seconds from the incident's start"], row["count"]) for row in rows[:4]]
    assert counts == [("-10.0", "5.0"), ("-9.0", "5.0"), ("-8.0", ""), ("-4.0", "5.0")]
    assert rows[0]["zone: Hall"] == "2.5"

    text = text_of(archive.read(f"incident-{incident.pk}.pdf"))
    for expected in (
        "Desk Warning Sent",
        f"{client.user} Acknowledged as warning",
        "Confirmed",
        NOTE.replace("🚉", "[U+1F689]"),
        "Recomputed Yes",
        "gate-1, version abc123",
        "Gaps in measurements 2 Mar 2026, 12:00:22 GMT to",
    ):
        assert expected in text


def test_only_a_manager_with_a_reason_may_show_heads(incident, client_as, exported):
    manager, staff = client_as("manager"), client_as("ml")
    unblurred = {"incident": incident.pk, "format": "pdf", "blur": False}
    assert staff.post("/api/reports/exports/", unblurred | {"reason": "Mine"}).status_code == 403
    assert "Say why" in manager.post("/api/reports/exports/", unblurred).json()["detail"]
    (pdf,) = exported(manager, incident, format="pdf", blur=False, reason="Police request 12").values()
    assert "HEADS NOT BLURRED" in text_of(pdf)
    entry = AuditEntry.objects.get(action="exported incident without blurring")
    assert (entry.user, entry.details["reason"]) == (manager.user, "Police request 12")
    assert staff.get(Export.objects.get().listed_files[0]["url"]).status_code == 404

    form = {"format": "pdf", "before_s": 10, "length_s": 20, "show_heads": "on", "reason": "Mine"}
    staff.post(f"/incidents/{incident.pk}/export/", form)
    assert Export.objects.get(created_by=staff.user).blur


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"length_s": 601}, "from 1 to 600 s"),
        ({"length_s": "nan"}, "from 1 to 600 s|valid number"),
        ({"before_s": 1e300}, "between 300 s before"),
        ({"before_s": "-inf"}, "between 300 s before|valid number"),
        ({"length_s": 600}, "60,000 frames, and the limit is 45,000"),
    ],
)
def test_an_export_past_a_limit_is_refused(camera, client_as, given, cause):
    incident = incident_in(made_up(camera, NOON, 10), 5, 6)
    Recording.objects.update(rate=100, starts_at=NOON - timedelta(minutes=1), duration_s=3600)
    refusal = client_as("manager").post("/api/reports/exports/", {"incident": incident.pk, **given})
    assert refusal.status_code == 400
    assert any(words in refusal.text for words in cause.split("|"))
    assert not Export.objects.exists()


def test_footage_with_no_known_time_lines_up_with_nothing(camera, client_as):
    incident = incident_in(made_up(camera, NOON, 10), 5, 6)
    Recording.objects.update(time_source="unknown")
    given = {"incident": incident.pk, "cameras": [camera_named("Stairs").pk]}
    assert "start time" in client_as("manager").post("/api/reports/exports/", given).json()["detail"]


def test_an_export_goes_stale_and_then_away(
    incident, client_as, exported, media_root, django_capture_on_commit_callbacks
):
    client = client_as("manager")
    exported(client, incident, format="pdf")
    page = Export.objects.get().get_absolute_url()
    assert "recomputed since" not in client.get(page).text
    Incident.objects.update(recomputed_at=timezone.now())
    assert "recomputed since" in client.get(page).text

    assert list(media_root.glob("reports/*/*.pdf"))
    Export.objects.update(created_at=timezone.now() - timedelta(days=8))
    with django_capture_on_commit_callbacks(execute=True):
        expire()
    assert not list(media_root.glob("reports/*"))
