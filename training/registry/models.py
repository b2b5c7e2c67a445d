from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from django.core.files.storage import default_storage
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from footage.models import Camera, Named
from training.registry.roles import ROLE_TITLES
from training.snapshots.models import Snapshot
from vision.errors import BadInput
from vision.kinds.roles import Role
from vision.kinds.stored import Stored
from vision.starter.models import STARTERS

MARK_DIGITS = 16  # of a checksum, which is enough to tell billions of items apart


def marks_of(checksums: Iterable[str]) -> set[str]:
    return {checksum[:MARK_DIGITS] for checksum in checksums if checksum}


class Model(Named):
    """Its files never change, except a starter's, which a release may replace."""

    class Origin(models.TextChoices):
        STARTER = "starter"
        TRAINED = "trained"
        UPLOADED = "uploaded"

    description = models.TextField(blank=True, max_length=2000)
    kind = models.CharField(max_length=50)
    origin = models.CharField(max_length=10, choices=Origin)
    version = models.CharField(max_length=40, help_text="Of its files' content.")
    folder = models.CharField(max_length=200, blank=True, help_text="In the storage. A starter has none.")
    size_bytes = models.PositiveBigIntegerField(default=0)
    roles = models.JSONField(default=list, help_text="Those that it has learned to fill.")
    parts = models.JSONField(default=list, help_text="The parts of a person that it has learned to box.")
    parameters = models.JSONField(default=dict)
    facts = models.JSONField(default=dict, help_text="How it was made: its seed, device and datasets.")
    parents = models.ManyToManyField("self", symmetrical=False, related_name="children")
    foreign_ancestors = models.JSONField(default=list, help_text="Those that its bundle named.")
    cameras = models.ManyToManyField(Camera, related_name="+", help_text="Those that it learned from.")
    per_camera = models.BooleanField(default=False, help_text="It has learned a view, and suits no other.")
    research_only = models.BooleanField(default=False, help_text="It descends from research-only data.")
    url = models.TextField(blank=True, help_text="The page of the run that made it.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["key"], name="one_model_a_name")]

    def get_absolute_url(self) -> str:
        """Spelt out, because reversing a name loads every view, which a command has no time for."""
        return f"/models/{self.pk}/"

    @property
    def is_starter(self) -> bool:
        return self.origin == Model.Origin.STARTER

    @property
    def sees_people(self) -> bool:
        return bool(self.parts or Role.COUNTER in self.roles)

    @property
    def role_titles(self) -> list[str]:
        return [ROLE_TITLES[role] for role in self.roles]

    def stored(self) -> Stored:
        if self.is_starter:
            return next(starter for starter in STARTERS.values() if starter.name == self.name)
        stored = Stored(self.name, self.kind, Path(default_storage.path(self.folder)))
        if not stored.folder.is_dir():
            raise BadInput(f"The files of the model {self} are missing. Restore them, or use another model.")
        vars(stored)["version"] = self.version  # Otherwise every file is read to find it.
        return stored

    def marks(self) -> set[str]:
        """The marks of all that it and its ancestors were trained or validated on."""
        return set(Learned.objects.get(model=self).marks.split())

    def trained_on(self, checksums: Iterable[str]) -> set[str]:
        marks = self.marks()
        return {checksum for checksum in checksums if checksum[:MARK_DIGITS] in marks}


class Learned(models.Model):
    """Kept apart from its model, since it is large and seldom read."""

    model = models.OneToOneField(Model, models.CASCADE, primary_key=True, related_name="+")
    marks = models.TextField(blank=True)


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def current(self) -> Self:
        """Without those of a starter that a later release replaced."""
        return self.filter(version=F("model__version"))

    def for_listing(self) -> Self:
        return self.select_related("model").defer("details", "flagged_items")


class Evaluation(models.Model):
    """A model's report on a snapshot's test part, or on those of its items that some models never saw."""

    model = models.ForeignKey(Model, models.CASCADE, related_name="evaluations", db_index=False)
    version = models.CharField(max_length=40, help_text="The model's, when it was scored.")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="evaluations")
    test_key = models.CharField(max_length=64, db_index=True, help_text="Equal for equal items and labels.")
    test_set = models.TextField(help_text="Which items these are, in words.")
    size = models.PositiveIntegerField(help_text="How many items were scored.")
    left_out = models.JSONField(default=list, help_text="Checksums in the test part that were not scored.")
    flagged = models.PositiveIntegerField(help_text="How many the model or an ancestor trained on.")
    flagged_items = models.JSONField(default=list, help_text="Their ids and names.")
    scores = models.JSONField()
    details = models.JSONField(help_text="The report's tables, curves, cases and facts.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = EvaluationQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["model", "version", "test_key"], name="one_evaluation_a_test_set")
        ]

    def __str__(self) -> str:
        return f"{self.model} on {self.test_set}"

    def get_absolute_url(self) -> str:
        return f"/models/evaluations/{self.pk}/"

    @property
    def values(self) -> dict[str, float]:
        return {score["key"]: score["value"] for score in self.scores}

    @property
    def deciding_scores(self) -> list[dict[str, Any]]:
        return [score for score in self.scores if score["decides"]]

    @property
    def report(self) -> dict[str, Any]:
        return {"scores": self.scores, **self.details}


class ActivationQuerySet(models.QuerySet["Activation"]):
    def for_listing(self) -> Self:
        return self.select_related("model", "camera", "created_by", "undone_by")


class Activation(models.Model):
    """Each role has a pile of these for all cameras, and one for each camera. The top one is current."""

    class State(models.TextChoices):
        CURRENT = "current"
        REPLACED = "replaced"
        UNDONE = "undone", "Rolled back"
        DELETED = "deleted", "Model deleted"

    role = models.CharField(max_length=20)
    camera = models.ForeignKey(Camera, models.CASCADE, null=True, related_name="+")
    model = models.ForeignKey(
        Model,
        models.SET_NULL,
        null=True,
        related_name="activations",
        help_text="None returns to the default.",
    )
    model_name = models.CharField(max_length=100, blank=True, help_text="It outlasts the model.")
    state = models.CharField(max_length=10, choices=State, default=State.CURRENT)
    change = models.UUIDField(help_text="Shared by the roles that were switched together.")
    despite = models.JSONField(default=list, help_text="The warnings that were confirmed.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)

    objects = ActivationQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["role", "camera"], condition=Q(state="current"), name="one_model_a_camera_role"
            ),
            models.UniqueConstraint(
                fields=["role"], condition=Q(state="current", camera=None), name="one_model_a_role"
            ),
        ]

    @property
    def role_title(self) -> str:
        return ROLE_TITLES[self.role]
