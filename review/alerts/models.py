import uuid
from datetime import datetime
from typing import Self

from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from footage.models import Camera, Named
from inference.kinds import Severity
from inference.models import Incident
from review.alerts.roles import FOLLOW

MAX_COOL_DOWN_MIN = 24 * 60
PAST = "past"  # The one topic of all earlier footage. Others are a camera and a kind.


class DestinationQuerySet(models.QuerySet["Destination"]):
    def visible_to(self, user: User) -> Self:
        return self.all() if user.has_role(*FOLLOW) else self.none()

    def failing(self) -> Self:
        return self.filter(enabled=True).exclude(error="")

    def for_listing(self) -> Self:
        unsent = models.Q(deliveries__sent_at=None, deliveries__test=False)
        counted = self.annotate(waiting=models.Count("deliveries", filter=unsent))
        return counted.prefetch_related("cameras").order_by("key")


class Destination(Named):
    class Channel(models.TextChoices):
        APPRISE = "apprise", "Apprise URL"
        WEBHOOK = "webhook", "Signed webhook"

    channel = models.CharField(max_length=20, choices=Channel)
    address = models.TextField(help_text="It may hold a secret, so it is never shown.")
    shown_as = models.TextField(help_text="The address without its secret.")
    secret = models.CharField(max_length=100, blank=True, help_text="What a webhook is signed with.")
    portal_url = models.CharField(max_length=300, blank=True, help_text="Where links in alerts lead.")

    # A flag of its own, so that deleting a destination's last camera does not sign it up for all.
    all_cameras = models.BooleanField(default=True)
    cameras = models.ManyToManyField(Camera, blank=True, related_name="+")
    kinds = models.JSONField(default=list, help_text="Empty for every kind.")
    min_severity = models.CharField(max_length=20, choices=Severity, default=Severity.WARNING)
    past_footage = models.BooleanField(default=True, help_text="Whether it hears of earlier footage too.")
    cool_down_min = models.PositiveIntegerField(default=5, validators=[MaxValueValidator(MAX_COOL_DOWN_MIN)])
    enabled = models.BooleanField(default=True)
    listening_since = models.DateTimeField(default=timezone.now, help_text="It hears of nothing older.")

    error = models.TextField(blank=True, help_text="Why the last attempt failed. Blank if it worked.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    retry_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True, help_text="When it last took a message.")
    busy_until = models.DateTimeField(null=True, help_text="The lease of whoever is sending to it.")

    objects = DestinationQuerySet.as_manager()

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["key"], name="one_destination_a_name")]

    def get_absolute_url(self) -> str:
        return reverse("alerts:destination", args=[self.pk])

    def trouble(self, cause: str = "") -> str:
        cause = cause or self.error
        return cause and f"“{self.name}” ({self.shown_as}) {cause}."


class Delivery(models.Model):
    """One message. Every attempt sends the same id and the same words."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    destination = models.ForeignKey(Destination, models.SET_NULL, null=True, related_name="deliveries")
    topic = models.CharField(max_length=60, blank=True)
    severity = models.CharField(max_length=20, choices=Severity, default=Severity.NOTICE)
    test = models.BooleanField(default=False)
    message = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True, help_text="Why the last attempt failed.")

    class Meta:
        indexes = [models.Index(fields=["destination", "sent_at"])]


class AlertQuerySet(models.QuerySet["Alert"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(incident__in=Incident.objects.visible_to(user))


class Alert(models.Model):
    """That one destination is owed word of one incident. It outlives the destination, for the record."""

    class State(models.TextChoices):
        HELD = "held", "Held by the cool-down"
        SENDING = "sending", "Sending"
        RETRYING = "retrying", "Not delivered yet"
        SENT = "sent", "Sent"
        CANCELLED = "cancelled", "Never sent: its destination was deleted"

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="alerts")
    destination = models.ForeignKey(Destination, models.SET_NULL, null=True, related_name="alerts")
    destination_name = models.CharField(max_length=100)
    severity = models.CharField(max_length=20, choices=Severity)
    escalation = models.BooleanField(default=False, help_text="The incident was less severe before.")
    topic = models.CharField(max_length=60, help_text="Alerts with one topic share a cool-down.")
    delivery = models.ForeignKey(Delivery, models.SET_NULL, null=True, related_name="alerts")
    held_back = models.BooleanField(default=False, help_text="It was listed in another alert's message.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = AlertQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    @property
    def sent_at(self) -> datetime | None:
        return self.delivery.sent_at if self.delivery else None

    @property
    def state(self) -> str:
        if self.sent_at:
            return Alert.State.SENT
        if self.destination_id is None:
            return Alert.State.CANCELLED
        if self.delivery is None:
            return Alert.State.HELD
        return Alert.State.RETRYING if self.delivery.error else Alert.State.SENDING

    @property
    def outcome(self) -> str:
        """Its state in words, for pages and reports."""
        words = "Sent in a summary" if self.sent_at and self.held_back else Alert.State(self.state).label
        if self.delivery and self.state == Alert.State.RETRYING:
            return f"{words}: the address {self.delivery.error}"
        attempts = self.delivery.attempts if self.delivery else 0
        return f"{words}, at attempt {attempts}" if self.sent_at and attempts > 1 else str(words)


class Acknowledgement(models.Model):
    """Someone has seen an incident and is dealing with it. One that then grows worse needs another."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="acknowledgements")
    severity = models.CharField(max_length=20, choices=Severity)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["incident", "severity"], name="one_acknowledgement")]
