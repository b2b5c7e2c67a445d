import uuid
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from footage.names import name_key, tidy
from footage.roles import KNOW_CAMERAS, WATCH
from jobs.models import Job

if TYPE_CHECKING:
    from vision.video import Video

Row = TypeVar("Row", bound=models.Model)
MAX_CORRECTION_S = 10**9  # A recorder that lost its clock may be decades behind.


class SetupQuerySet(models.QuerySet[Row]):
    def visible_to(self, user: User) -> Self:
        return self.all() if user.has_role(*KNOW_CAMERAS) else self.none()


class RecordingQuerySet(models.QuerySet["Recording"]):
    def visible_to(self, user: User) -> Self:
        return self.all() if user.has_role(*WATCH) else self.none()


class Named(models.Model):
    name = models.CharField(max_length=100)
    key = models.CharField(max_length=300, editable=False, help_text="The name, without letter case.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name, self.key = tidy(self.name), name_key(self.name)
        super().save(*args, **kwargs)


class Site(Named):
    time_zone = models.CharField(max_length=64, help_text="Times are read and shown in this zone.")

    objects = SetupQuerySet.as_manager()

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["key"], name="one_site_a_name")]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Camera(Named):
    class Place(models.TextChoices):
        PLATFORM = "platform"
        GATEWAY = "gateway"
        LOBBY = "lobby"
        ESCALATOR = "escalator"
        OTHER = "other"

    site = models.ForeignKey(Site, models.CASCADE, related_name="cameras")
    place = models.CharField("kind of place", max_length=20, choices=Place, default=Place.OTHER)
    clock_correction_s = models.FloatField(
        "clock correction, in seconds",
        default=0,
        validators=[MinValueValidator(-MAX_CORRECTION_S), MaxValueValidator(MAX_CORRECTION_S)],
        help_text="Added to start times read from files: 90 if the camera's clock is 90 seconds slow.",
    )
    deinterlace = models.BooleanField(
        "always deinterlace",
        default=False,
        help_text="Use it if moving people have comb-like edges. Flagged video is deinterlaced anyway.",
    )
    simulated = models.BooleanField(default=False, help_text="Its footage is computer-made, and marked so.")
    ground = models.JSONField(
        null=True,
        editable=False,
        help_text="A rectangle on the floor: its four points in the picture, its width_m and its length_m.",
    )
    scene_revision = models.PositiveIntegerField(default=0, editable=False)

    objects = SetupQuerySet.as_manager()

    class Meta:
        ordering = ["key", "id"]
        constraints = [models.UniqueConstraint(fields=["site", "key"], name="one_camera_a_name")]

    def get_absolute_url(self) -> str:
        return reverse("footage:camera", args=[self.pk])


class Shape(models.Model):
    """Something drawn on a camera's picture. `footage.scene.save_scene` is the one way to write these."""

    name = models.CharField(max_length=100)
    points = models.JSONField(help_text="[[x, y], ...] in shares of the upright frame.")

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Line(Shape):
    """For a line drawn top to bottom, "in" is left to right on screen."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="lines")

    objects = SetupQuerySet.as_manager()

    @property
    def xyxy(self) -> tuple[float, float, float, float]:
        (x1, y1), (x2, y2) = self.points
        return x1, y1, x2, y2


class Zone(Shape):
    class Use(models.TextChoices):
        WALKWAY = "walkway"
        STAIRS = "stairs"
        PLATFORM = "platform", "Platform or queue"

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="zones")
    limit = models.PositiveIntegerField(null=True, help_text="The most people that it should hold.")
    area_m2 = models.FloatField(null=True, help_text="Its floor area, if that was typed in.")
    use = models.CharField(
        max_length=20, choices=Use, default=Use.WALKWAY, help_text="Which of Fruin's scales applies."
    )

    objects = SetupQuerySet.as_manager()


class IgnoredArea(Shape):
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="ignored_areas")

    objects = SetupQuerySet.as_manager()


class Recording(models.Model):
    class TimeSource(models.TextChoices):
        NAME = "name", "From the file name"
        METADATA = "metadata", "From the file's metadata"
        ENTERED = "entered", "Entered by hand"
        UNKNOWN = "unknown", "Not known"

    class Playback(models.TextChoices):
        PENDING = "pending", "A copy for the browser is being made"
        UNCHECKED = "unchecked", "The original, not yet checked for damage"
        ORIGINAL = "original", "The original"
        COPY = "copy", "A copy made for the browser"

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="recordings")
    name = models.CharField(max_length=255, help_text="The name that the file came with.")
    original = models.FileField(max_length=200)
    size_bytes = models.BigIntegerField()
    checksum = models.CharField(max_length=64, help_text="SHA-256 of the original.")
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)

    starts_at = models.DateTimeField(help_text="Corrected. A stand-in while `time_source` is unknown.")
    time_source = models.CharField(max_length=20, choices=TimeSource)
    metadata_time = models.CharField(max_length=64, blank=True, help_text="As the file spells it.")

    codec = models.CharField(max_length=40)
    width = models.PositiveIntegerField(help_text="Of the upright stored frame.")
    height = models.PositiveIntegerField()
    pixel_ratio = models.FloatField()
    duration_s = models.FloatField()
    frame_count = models.PositiveIntegerField()
    rate = models.FloatField(help_text="Frames a second. It can be set where the file has no timestamps.")
    has_timestamps = models.BooleanField()

    playback = models.CharField(max_length=20, choices=Playback)
    playback_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    copy = models.FileField(max_length=200, blank=True)
    picture = models.FileField(max_length=200, blank=True)

    objects = RecordingQuerySet.as_manager()

    class Meta:
        ordering = ["-starts_at", "-id"]
        indexes = [models.Index(fields=["camera", "starts_at"])]
        constraints = [models.UniqueConstraint(fields=["camera", "checksum"], name="one_recording_a_file")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("footage:recording", args=[self.pk])

    @property
    def review_url(self) -> str:
        return reverse("review:recording", args=[self.pk])

    @property
    def picture_url(self) -> str:
        return reverse("footage:api_picture", args=[self.pk])

    @property
    def ends_at(self) -> datetime:
        return self.starts_at + timedelta(seconds=self.duration_s)

    @property
    def time_known(self) -> bool:
        return self.time_source != Recording.TimeSource.UNKNOWN

    @property
    def local_start(self) -> str:
        return local_text(self.starts_at, self.camera.site.zone)

    @property
    def folder(self) -> str:
        """Where in the storage its files are."""
        return str(self.original.name).rpartition("/")[0]

    def new_file(self, stem: str, suffix: str) -> str:
        """A name never used before, so that no browser's cache mistakes the file for the one it replaces."""
        return f"{self.folder}/{stem}-{uuid.uuid4().hex[:8]}{suffix}"

    def open(self) -> "Video":
        from vision.video import Extent, Video

        extent = Extent(self.duration_s, self.frame_count)
        rate = None if self.has_timestamps else self.rate
        return Video(self.original.path, self.camera.deinterlace, rate, extent)


class Upload(models.Model):
    """A file on its way in. How much has arrived is the size of its part file."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="uploads")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    size_bytes = models.BigIntegerField()
    fingerprint = models.CharField(
        max_length=200,
        blank=True,
        help_text="Any text that tells this file from others of its name and size.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def part(self) -> Path:
        return Path(settings.MEDIA_ROOT, "incoming", f"{self.pk}{suffix_of(self.name)}")

    @property
    def received_bytes(self) -> int:
        try:
            return self.size_bytes if self.recording_id else self.part.stat().st_size
        except FileNotFoundError:
            return 0


def suffix_of(name: str) -> str:
    """Stored files keep theirs, since a raw stream with a damaged start is recognised by nothing else."""
    suffix = Path(name).suffix.lower()
    return suffix if suffix[1:].isalnum() and suffix.isascii() and len(suffix) <= 6 else ""


def local_text(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {local:%b %Y, %H:%M:%S %Z}"
