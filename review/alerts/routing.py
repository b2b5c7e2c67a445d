"""From the outbox to messages: who hears of an incident, and when. Nothing here connects to anything."""

from collections import defaultdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from inference.kinds import rank
from inference.models import Outbox
from review.alerts.messages import alert_message, time_known
from review.alerts.models import PAST, Alert, Delivery, Destination

TAKEN_AT_ONCE = 500
# An incident that is found longer than this after it ended is news about a recording, not about a crowd.
PAST_AFTER = timedelta(minutes=15)
PAST_COOL_DOWN = timedelta(minutes=10)


def take_outbox() -> None:
    """Turns each new row into an alert for every destination that wants it."""
    new = Outbox.objects.filter(taken_at=None)
    if not new.exists():
        return
    with transaction.atomic():
        keys = list(new.select_for_update().order_by("pk").values_list("pk", flat=True)[:TAKEN_AT_ONCE])
        earlier = Outbox.objects.filter(incident=OuterRef("incident"), pk__lt=OuterRef("pk"))
        rows = Outbox.objects.filter(pk__in=keys).annotate(escalation=Exists(earlier)).order_by("pk")
        destinations = list(Destination.objects.filter(enabled=True).prefetch_related("cameras"))
        Alert.objects.bulk_create(
            Alert(
                incident=row.incident,
                destination=destination,
                destination_name=destination.name,
                severity=row.severity,
                escalation=row.escalation,
                topic=_topic(row),
            )
            for row in rows.select_related("incident__analysis__recording")
            for destination in destinations
            if _wants(destination, row)
        )
        new.filter(pk__in=keys).update(taken_at=timezone.now())


def _topic(row: Outbox) -> str:
    incident = row.incident
    past = not time_known(incident) or row.created_at - incident.ends_at > PAST_AFTER
    return PAST if past else f"{incident.camera_id}:{incident.kind}"


def _wants(destination: Destination, row: Outbox) -> bool:
    cameras = {camera.pk for camera in destination.cameras.all()}
    # Whoever analyses old footage again, or adds an old incident by hand, is already looking at it.
    is_news = destination.past_footage and not row.recomputed and row.incident.added_by_id is None
    return (
        row.created_at >= destination.listening_since
        and (destination.all_cameras or row.incident.camera_id in cameras)
        and (not destination.kinds or row.incident.kind in destination.kinds)
        and rank(row.severity) >= rank(destination.min_severity)
        and (is_news or _topic(row) != PAST)
    )


def release_held() -> None:
    """Writes one message for each topic whose cool-down is over, or does not apply."""
    held = Alert.objects.filter(delivery=None, destination__enabled=True)
    topics: dict[tuple[int, str], list[tuple[str, bool]]] = defaultdict(list)
    kinds = held.order_by().values_list("destination", "topic", "severity", "escalation").distinct()
    for destination_id, topic, severity, escalation in kinds:
        topics[destination_id, topic].append((severity, escalation))
    for destination in Destination.objects.filter(pk__in={pk for pk, _ in topics}) if topics else ():
        covered = _covered(destination)
        for (destination_id, topic), waiting in topics.items():
            if destination_id == destination.pk and any(
                rank(severity) > covered.get(topic, -1) or (escalation and topic != PAST)
                for severity, escalation in waiting
            ):
                _write(destination, topic)


def _covered(destination: Destination) -> dict[str, int]:
    """For each topic that is cooling down, the worst that was said. Undelivered messages keep it cooling."""
    now, cool_down = timezone.now(), timedelta(minutes=destination.cool_down_min)
    recent = (
        Q(sent_at=None) | Q(sent_at__gt=now - cool_down) | Q(sent_at__gt=now - PAST_COOL_DOWN, topic=PAST)
    )
    covered: dict[str, int] = {}
    for topic, severity in destination.deliveries.filter(recent).values_list("topic", "severity").distinct():
        covered[topic] = max(covered.get(topic, 0), rank(severity))
    return covered


@transaction.atomic
def _write(destination: Destination, topic: str) -> None:
    waiting = destination.alerts.filter(delivery=None, topic=topic)
    related = waiting.select_related("incident__camera__site", "incident__analysis__recording")
    alerts = list(related.select_for_update(of=["self"]))
    if not alerts:
        return
    alerts.sort(key=lambda alert: (rank(alert.severity), alert.escalation, alert.pk), reverse=True)
    worst: dict[int, Alert] = {}
    for alert in alerts:
        worst.setdefault(alert.incident_id, alert)
    lead, *others = worst.values()
    delivery = Delivery(destination=destination, topic=topic, severity=lead.severity)
    delivery.message = alert_message(delivery, destination, lead, others)
    delivery.save()
    told = waiting.filter(pk__lte=max(alert.pk for alert in alerts))
    told.filter(incident=lead.incident_id).update(delivery=delivery)
    told.update(delivery=delivery, held_back=True)
