from typing import TYPE_CHECKING, Self

from django.db import models

from annotation.models import CuratedQuerySet, Dataset, Frame
from footage.models import Camera, Recording

if TYPE_CHECKING:
    from vision.trajectories import trajectory


class TrajectoryQuerySet(CuratedQuerySet["Trajectory"]):
    def marked(self) -> Self:
        return self.exclude(direction="")


class Trajectory(models.Model):
    """A copy of one track of an analysis, which outlasts that analysis. A dataset's are all of one camera."""

    class Direction(models.TextChoices):
        IN = "in", "Incoming"
        OUT = "out", "Outgoing"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="trajectories", db_index=False)
    camera = models.ForeignKey(Camera, models.SET_NULL, null=True, related_name="trajectories")
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="trajectories")
    recording_name = models.CharField(max_length=255, help_text="It outlasts the recording.")
    source = models.CharField(max_length=64, help_text="The recording's checksum.")
    starts_s = models.FloatField(help_text="Seconds from the recording's start.")
    points = models.JSONField(
        help_text="[[seconds, x, y, height], ...]: the feet and the body's height, in shares of the frame."
    )
    aspect = models.FloatField(help_text="The frame's width over its height.")
    direction = models.CharField(max_length=3, choices=Direction, blank=True, help_text="Empty if unmarked.")
    split = models.CharField(max_length=5, choices=Frame.Split, blank=True)

    objects = TrajectoryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "trajectories"
        ordering = ["id"]
        indexes = [models.Index(fields=["dataset", "source", "starts_s"], name="trajectories_in_order")]

    @property
    def name(self) -> str:
        minutes, seconds = divmod(int(self.starts_s), 60)
        return f"{self.recording_name} at {minutes}:{seconds:02}"

    @property
    def path(self) -> "trajectory.Trajectory":
        from vision.trajectories import trajectory

        return trajectory.Trajectory(self.points, self.aspect)


def camera_of(dataset: Dataset) -> Camera | None:
    return Camera.objects.filter(pk__in=dataset.trajectories.values("camera")[:1]).first()
