from pathlib import Path
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.models import User
from footage.models import Camera
from jobs.models import Job
from training.registry.models import Evaluation, Model
from training.registry.roles import KEEP_MODELS
from training.snapshots.models import Snapshot

DIVERGED = "Training diverged"
MEMORY_ADVICE = "Start a run with a smaller batch, crop or model, or use a machine with more memory."


class RunQuerySet(models.QuerySet["Run"]):
    def visible_to(self, user: User) -> Self:
        return self.all() if user.has_role(*KEEP_MODELS) else self.none()

    def for_listing(self) -> Self:
        return self.select_related("job", "model", "snapshot", "created_by", "camera")


class Run(models.Model):
    """One training of one model. `training.runs.launching` makes these, and its job holds its state."""

    class Device(models.TextChoices):
        AUTO = "auto", "A GPU if the worker has one"
        CPU = "cpu", "CPU"
        CUDA = "cuda", "GPU"

    name = models.CharField(max_length=100, blank=True, help_text="For its model.")
    kind = models.CharField(max_length=50)
    preset = models.CharField(max_length=50, blank=True)
    parameters = models.JSONField(help_text="All of them. Models and files are given by name.")
    parents = models.JSONField(default=dict, help_text="The id of the model that each parameter names.")
    datasets = models.JSONField(help_text="The id and name of each.")
    selection = models.JSONField(help_text="Which labels it takes, and how they are split.")
    seed = models.PositiveBigIntegerField()
    device = models.CharField(max_length=10, choices=Device)
    compare = models.BooleanField(help_text="Whether the model in use is scored on its test part too.")
    camera = models.ForeignKey(
        Camera, models.SET_NULL, null=True, related_name="+", help_text="Whose model is the one in use."
    )
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, null=True, related_name="runs")
    hardware = models.TextField(blank=True, help_text="The device that it ran on.")
    code_version = models.TextField(blank=True)
    folds = models.JSONField(default=list, help_text="The size, scores and facts of each finished fold.")
    trained_at = models.DateTimeField(null=True)
    model = models.ForeignKey(Model, models.SET_NULL, null=True, related_name="runs")
    evaluations = models.ManyToManyField(
        Evaluation,
        related_name="+",
        help_text="On its test part: its model's, and those of the models in use.",
    )

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        """Spelt out, because reversing a name loads every view, which a command has no time for."""
        return f"/runs/{self.pk}/"

    @property
    def dataset_names(self) -> list[str]:
        return [dataset["name"] for dataset in self.datasets]

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT, "runs", str(self.pk))

    def file_of(self, parameter: str) -> Path:
        return self.folder / "files" / f"{parameter}{Path(self.parameters[parameter]).suffix.lower()}"

    @property
    def failure(self) -> str:
        """Why it failed, and what to do."""
        message = self.job.message if self.job else ""
        return f"{message} {MEMORY_ADVICE}" if "for want of memory" in message else message

    @property
    def diverged(self) -> bool:
        return self.failure.startswith(DIVERGED)


class Point(models.Model):
    """One value of one curve."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="points", db_index=False)
    fold = models.PositiveSmallIntegerField(help_text="From 1, or 0 for the model that is kept.")
    curve = models.CharField(max_length=100)
    step = models.BigIntegerField()
    value = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "fold", "curve", "step"], name="one_point_a_step")
        ]
