import uuid
from pathlib import Path
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from annotation.roles import CURATE
from jobs.models import Job


class StillUploadQuerySet(models.QuerySet["StillUpload"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(dataset__hidden=False) if user.has_role(*CURATE) else self.none()


class StillUpload(models.Model):
    """Files on their way into a dataset, and afterwards the report of what became of them."""

    class DateOrder(models.TextChoices):
        DAY_FIRST = "dmy", "Day, month, year"
        MONTH_FIRST = "mdy", "Month, day, year"
        YEAR_FIRST = "ymd", "Year, month, day"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    dataset = models.ForeignKey("annotation.Dataset", models.CASCADE, related_name="still_uploads")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    camera_name = models.CharField(
        max_length=201, blank=True, help_text="For stills whose camera no CSV, folder or file name gives."
    )
    folders_are_cameras = models.BooleanField(
        default=False, help_text="A folder that names no known camera becomes a new one."
    )
    date_order = models.CharField(
        max_length=3, choices=DateOrder, blank=True, help_text="For dates that can be read in several ways."
    )

    added = models.PositiveIntegerField(default=0, help_text="New frames.")
    with_camera = models.PositiveIntegerField(default=0, help_text="New frames whose camera is known.")
    with_time = models.PositiveIntegerField(default=0, help_text="New frames whose time is known.")
    updated = models.PositiveIntegerField(default=0, help_text="Earlier frames that a CSV gave details for.")
    skipped = models.PositiveIntegerField(default=0)
    near_duplicates = models.PositiveIntegerField(default=0)

    objects = StillUploadQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def get_absolute_url(self) -> str:
        return reverse("annotation:still_upload", args=[self.pk])

    @property
    def folder(self) -> Path:
        """Where its files wait. `footage.expiry` clears it a day after the last one came."""
        return Path(settings.MEDIA_ROOT, "incoming", f"stills-{self.pk}")


class StillRemark(models.Model):
    """A line of an upload's report."""

    upload = models.ForeignKey(StillUpload, models.CASCADE, related_name="remarks")
    file = models.TextField()
    skipped = models.BooleanField(help_text="Whether the file was left out.")
    text = models.TextField()

    class Meta:
        ordering = ["-skipped", "id"]
