"""Delivers messages, each destination in a thread of its own, so that a dead one holds up nothing."""

import logging
import threading
from contextlib import closing
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from review.alerts import channels
from review.alerts.models import Delivery, Destination
from review.alerts.routing import release_held, take_outbox

logger = logging.getLogger(__name__)

FIRST_WAIT_S, LONGEST_WAIT_S = 5, 300
LEASE = timedelta(seconds=60)


def dispatch() -> list[threading.Thread]:
    """Called at each sweep. All that it knows is in rows, so a restart loses nothing."""
    take_outbox()
    release_held()
    owed = Destination.objects.filter(_is_free(), Exists(_due().filter(destination=OuterRef("pk"))))
    threads = [
        threading.Thread(target=_drain_alone, args=(pk,), daemon=True)
        for pk in owed.values_list("pk", flat=True)
    ]
    for thread in threads:
        thread.start()
    return threads


def drain(destination_id: int) -> None:
    """Sends what is due to one destination, unless someone else is doing so."""
    this = Destination.objects.filter(pk=destination_id)
    # Retries take turns, so that one message that is always refused does not block the rest.
    due = (
        _due().filter(destination=destination_id).order_by(F("tried_at").asc(nulls_first=True), "created_at")
    )
    while this.filter(_is_free()).update(busy_until=(lease := timezone.now() + LEASE)):
        delivery = due.select_related("destination").first()
        if delivery and delivery.destination:
            attempt(delivery.destination, delivery)
        this.filter(busy_until=lease).update(busy_until=None)
        if delivery is None:
            return


def attempt(destination: Destination, delivery: Delivery) -> str:
    """Tries once, and records how it went. Returns why it failed, or nothing."""
    cause, now = channels.send(destination, delivery), timezone.now()
    # What is learnt of an address says nothing of one that has replaced it meanwhile.
    same = Destination.objects.filter(pk=destination.pk, address=destination.address)
    with transaction.atomic():
        Delivery.objects.filter(pk=delivery.pk, sent_at=None).update(
            attempts=F("attempts") + 1, tried_at=now, sent_at=None if cause else now, error=cause
        )
        if cause:
            wait = timedelta(seconds=min(FIRST_WAIT_S * 2 ** min(destination.failures, 10), LONGEST_WAIT_S))
            same.update(error=cause, failures=F("failures") + 1, retry_at=now + wait)
        else:
            same.update(error="", failures=0, retry_at=None, sent_at=now)
    if cause and cause != destination.error:
        logger.warning("The alert address %s", destination.trouble(cause))
    return cause


def _is_free() -> Q:
    return Q(busy_until=None) | Q(busy_until__lt=timezone.now())


def _due() -> QuerySet[Delivery]:
    """A new message is tried at once, however long its destination has been failing."""
    rested = Q(destination__retry_at=None) | Q(destination__retry_at__lte=timezone.now())
    return Delivery.objects.filter(
        Q(attempts=0) | rested, sent_at=None, test=False, destination__enabled=True
    )


def _drain_alone(destination_id: int) -> None:
    with closing(connection):
        drain(destination_id)
