import uuid
from datetime import datetime, timedelta
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from footage.models import Camera
from inference.models import Incident
from jobs.models import Job
from review.reports.roles import SHOW_FACES

BUILD, BUILD_SHORT = "reports.export", "reports.export_short"  # the names of its jobs
KEPT_FOR = timedelta(days=7)


class ExportQuerySet(models.QuerySet["Export"]):
    def visible_to(self, user: User) -> Self:
        hidden = Camera.objects.exclude(pk__in=Camera.objects.visible_to(user))
        theirs = self.filter(incident__in=Incident.objects.visible_to(user)).exclude(cameras__in=hidden)
        return theirs if user.has_role(*SHOW_FACES) else theirs.filter(blur=True)


class Export(models.Model):
    """An incident on its way out of the portal. Its files never change once they are made."""

    class Format(models.TextChoices):
        PDF = "pdf", "PDF report"
        ZIP = "zip", "Evidence zip"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="exports")
    cameras = models.ManyToManyField(Camera, related_name="+", help_text="Beside the incident's own.")
    format = models.CharField(max_length=10, choices=Format)
    before_s = models.FloatField(help_text="How long before the incident its clips start.")
    length_s = models.FloatField(help_text="Of its clips.")
    blur = models.BooleanField(default=True)
    reason = models.TextField(blank=True, help_text="Why heads are not blurred.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(null=True)
    files = models.JSONField(
        default=list,
        help_text="Each has name, kind, camera, title, bytes, sha256 and its name in the storage.",
    )

    objects = ExportQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.get_format_display()} of incident {self.incident_id}"

    def get_absolute_url(self) -> str:
        return reverse("reports:export", args=[self.pk])

    @property
    def folder(self) -> str:
        """Where in the storage its files are."""
        return f"reports/{self.pk}"

    @property
    def expires_at(self) -> datetime:
        return self.created_at + KEPT_FOR

    @property
    def listed_files(self) -> list[dict[str, Any]]:
        return [
            file | {"url": reverse("reports:api_file", args=[self.pk, file["name"]])} for file in self.files
        ]

    @property
    def is_outdated(self) -> bool:
        recomputed_at = self.incident.recomputed_at
        return bool(self.made_at and recomputed_at and recomputed_at > self.made_at)
