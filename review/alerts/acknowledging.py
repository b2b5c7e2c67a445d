"""Saying that an incident has been seen."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts import audit
from accounts.models import User
from inference.models import Incident
from review.alerts.models import Acknowledgement, Alert


@transaction.atomic
def acknowledge(incident: Incident, by: User) -> Acknowledgement:
    """The first to do so stays on record, and a second gets that record."""
    acknowledgement, is_new = Acknowledgement.objects.get_or_create(
        incident=incident, severity=incident.severity, defaults={"by": by}
    )
    if is_new:
        audit.record(by, "acknowledged incident", incident, severity=incident.severity)
    return acknowledgement


def unacknowledged(user: User) -> QuerySet[Incident]:
    """Incidents that people were alerted to and that nobody has answered. A verdict is an answer too."""
    answer = Acknowledgement.objects.filter(incident=OuterRef("pk"), severity=OuterRef("severity"))
    unjudged = Q(review__isnull=True) | Q(review__verdict="")
    alerted = Incident.objects.visible_to(user).filter(pk__in=Alert.objects.values("incident"))
    return alerted.filter(unjudged, ~Exists(answer))
