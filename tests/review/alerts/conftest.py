from datetime import timedelta

import pytest
from django.utils import timezone

from footage.cameras import camera_named, default_site
from inference.models import Incident, Outbox
from review.alerts import routing, sending
from review.alerts.destinations import save_destination
from review.alerts.models import Destination
from tests.review.alerts.receiver import Receiver


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def destination_with(user_with, receiver):
    admin = user_with("admin")

    def make(channel="webhook", to=receiver, name="Control room", **settings):
        given = {"name": name, "channel": channel, "address": to.addresses[channel]} | settings
        return save_destination(Destination(), admin, **given)

    return make


@pytest.fixture
def raise_incident(db):
    """Makes an incident and its row in the outbox, as an analysis does."""
    default_site("Europe/London")

    def make(camera="Gate", kind="dispersal", severity="warning", ago=timedelta(), recomputed=False):
        at = timezone.now() - ago
        incident = Incident.objects.create(
            camera=camera_named(camera), kind=kind, severity=severity, confidence=0.9,
            text=f"Seen at {camera}.", starts_at=at, raised_at=at, ends_at=at,
        )  # fmt: skip
        Outbox.objects.create(incident=incident, severity=severity, recomputed=recomputed)
        return incident

    return make


def escalate(incident):
    incident.severity = "critical"
    incident.save()
    Outbox.objects.create(incident=incident, severity="critical")


def send():
    """A sweep, without its threads."""
    routing.take_outbox()
    routing.release_held()
    for destination in Destination.objects.all():
        sending.drain(destination.pk)


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""

    def move(**length):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**length))

    return move
