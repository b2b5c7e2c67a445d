"""What an alert says: the JSON that a webhook gets, whose `title` and `text` go to Apprise."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from footage.models import local_text
from inference.models import Incident
from review.alerts.models import PAST, Alert, Delivery, Destination

MAX_NAMED, MAX_LISTED = 5, 100

Message = dict[str, Any]


def alert_message(
    delivery: Delivery, destination: Destination, alert: Alert, held: Sequence[Alert]
) -> Message:
    incident, past = _incident(alert, destination), alert.topic == PAST
    lead = "In earlier footage: " if past else "Now worse: " if alert.escalation else ""
    lines = [incident["text"], f"{incident['site']}, {_when(alert)}.", incident["url"]]
    if past:
        lines.insert(0, "This was found in recorded footage. It is not happening now.")
    if incident["simulated"]:
        lines.insert(0, "This camera is simulated.")
    if held:
        severities = Counter(other.severity for other in held)
        summary = ", ".join(f"{number} {severity}" for severity, number in severities.items())
        lines.append(f"Held back since the last message: {summary}.")
        lines += [f"{_headline(other)}, {_when(other)}." for other in held[:MAX_NAMED]]
        if len(held) > MAX_NAMED:
            lines.append(f"And {len(held) - MAX_NAMED:,} more.")
    event = "incident.escalated" if alert.escalation else "incident.raised"
    return _envelope(delivery, event, lead + _headline(alert), "\n".join(filter(None, lines))) | {
        "past_footage": past,
        "incident": incident,
        "held_back_count": len(held),
        "held_back": [_incident(other, destination) for other in held[:MAX_LISTED]],
    }


def test_message(delivery: Delivery, destination: Destination) -> Message:
    text = f"Alerts for “{destination}” will arrive here. Nothing has happened."
    return _envelope(delivery, "test", "Test from CrowdLens", text)


def time_known(incident: Incident) -> bool:
    return incident.analysis is None or incident.analysis.time_known


def _envelope(delivery: Delivery, event: str, title: str, text: str) -> Message:
    created_at = timezone.now().isoformat()
    return {"id": str(delivery.pk), "event": event, "created_at": created_at, "title": title, "text": text}


def _headline(alert: Alert) -> str:
    return f"{alert.incident.get_kind_display()} at {alert.incident.camera} ({alert.severity})"


def _when(alert: Alert) -> str:
    incident = alert.incident
    if not time_known(incident):
        return "time of footage not known"
    return local_text(incident.starts_at, incident.camera.site.zone)


def _incident(alert: Alert, destination: Destination) -> Message:
    incident, camera = alert.incident, alert.incident.camera
    times = {name: getattr(incident, name) for name in ("starts_at", "raised_at", "ends_at")}
    return {
        "id": incident.pk,
        "kind": incident.kind,
        "severity": alert.severity,
        "confidence": incident.confidence,
        "text": incident.text,
        **{name: time.isoformat() if time_known(incident) else None for name, time in times.items()},
        "camera_id": camera.pk,
        "camera": camera.name,
        "site": camera.site.name,
        "simulated": camera.simulated,
        "url": f"{destination.portal_url}/incidents/{incident.pk}/" if destination.portal_url else None,
    }
