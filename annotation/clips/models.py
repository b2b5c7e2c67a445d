import uuid
from pathlib import Path
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from annotation.models import SECOND_THOUGHTS, CuratedQuerySet, Dataset, Frame
from annotation.roles import CURATE, LABEL
from footage.files import remove_on_commit
from footage.models import Camera, Recording
from footage.names import name_key
from jobs.models import Job

MAX_CLIP_S = 600


class ClipQuerySet(models.QuerySet["Clip"]):
    def visible_to(self, user: User) -> Self:
        """An annotator sees the clip that the queue gave them, and for a while those that they labelled."""
        if user.has_role(*CURATE):
            return self.filter(dataset__hidden=False)
        if not user.has_role(*LABEL):
            return self.none()
        recent = Q(labelled_by=user, accepted=False, labelled_at__gt=timezone.now() - SECOND_THOUGHTS)
        return self.filter(Q(claimed_by=user, fight=None) | recent, dataset__hidden=False)

    def cut(self) -> Self:
        return self.exclude(file="")


class Clip(models.Model):
    class Origin(models.TextChoices):
        IMPORTED = "imported", "Imported"
        FOOTAGE = "footage", "Cut from a recording"
        VERDICT = "verdict", "A verdict on an incident"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="clips")
    name = models.CharField(max_length=500, help_text="It may hold folders.")
    key = models.TextField(editable=False, help_text="The name and the group, without letter case.")
    origin = models.CharField(max_length=10, choices=Origin)
    added_at = models.DateTimeField(default=timezone.now)
    file = models.CharField(max_length=200, blank=True, help_text="Empty until it has been cut.")
    playable = models.CharField(max_length=200, blank=True, help_text="The file, or a copy for browsers.")
    picture = models.CharField(max_length=200, blank=True)
    checksum = models.CharField(max_length=64, blank=True, help_text="SHA-256 of the file.")
    duration_s = models.FloatField()
    group = models.CharField(max_length=255, blank=True, help_text="Its source. Such clips share a fold.")
    split = models.CharField(max_length=5, choices=Frame.Split, blank=True)

    camera = models.ForeignKey(Camera, models.SET_NULL, null=True, related_name="+")
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="+")
    start_s = models.FloatField(null=True, help_text="Seconds from the recording's start.")
    incident = models.BigIntegerField(null=True, unique=True, help_text="The one whose verdict it follows.")

    fight = models.BooleanField(null=True, help_text="Null until it is labelled.")
    spans = models.JSONField(default=list, help_text="[[start, end], ...] of its fights, if marked.")
    where = models.JSONField(null=True, help_text="Where the alarm was: xyxy, in shares of the picture.")
    accepted = models.BooleanField(default=False, help_text="An annotator's label waits for a lead.")
    labelled_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    labelled_at = models.DateTimeField(null=True)
    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    claimed_until = models.DateTimeField(null=True)

    objects = ClipQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["dataset", "fight", "accepted"], name="clips_by_label"),
            models.Index(fields=["dataset", "checksum"], name="clips_by_checksum"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(f"{self.name} {self.group}")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("clips:clip", args=[self.pk])

    @property
    def video_url(self) -> str | None:
        return reverse("clips:api_video", args=[self.pk]) if self.playable else None

    @property
    def picture_url(self) -> str | None:
        return reverse("clips:api_picture", args=[self.pk]) if self.picture else None


@receiver(post_delete, sender=Clip)
def clip_deleted(instance: Clip, **_: Any) -> None:
    remove_on_commit(*{instance.file, instance.playable, instance.picture})


class ClipImport(models.Model):
    """Clips on their way into a dataset, and afterwards the report of what became of them."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="clip_imports")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    map = models.JSONField(default=dict, help_text="fight, calm, unlabelled or skip, by a class's name.")
    unknown = models.JSONField(default=list, help_text="The names of classes that it could not read.")
    report = models.JSONField(null=True, help_text="Null until it is done.")

    objects = CuratedQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def get_absolute_url(self) -> str:
        return reverse("clips:import", args=[self.pk])

    @property
    def folder(self) -> Path:
        """Where its files wait. `footage.expiry` clears it a day after the last one came."""
        return Path(settings.MEDIA_ROOT, "incoming", f"clips-{self.pk}")
