import uuid
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import orjson
from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

if TYPE_CHECKING:
    from vision.kinds.items import Item


class Part(models.TextChoices):
    TRAIN = "train", "Training"
    VALIDATION = "val", "Validation"
    TEST = "test", "Test"


class Snapshot(models.Model):
    """Labels and files as they were at one moment. `training.snapshots.freezing` makes these."""

    token = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    material = models.CharField(max_length=20)
    datasets = models.JSONField(help_text="The id and name of each. They may since have been deleted.")
    counts = models.JSONField(help_text="How many entries each part has.")
    notes = models.JSONField(help_text="How it was split, and what was left out.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return ", ".join(dataset["name"] for dataset in self.datasets)

    @property
    def folder(self) -> str:
        return f"snapshots/{self.token}"

    def items(self, part: str) -> list["Item"]:
        return [entry.item() for entry in self.entries.filter(part=part)]

    def learned_cameras(self) -> set[int]:
        return set(filter(None, self.entries.exclude(part=Part.TEST).values_list("camera_id", flat=True)))


class Entry(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="entries", db_index=False)
    part = models.CharField(max_length=5, choices=Part)
    fold = models.PositiveSmallIntegerField(
        null=True, help_text="In cross-validation, the one that tests it."
    )
    source_id = models.BigIntegerField(help_text="Of the frame, clip or trajectory, which may be gone.")
    dataset = models.CharField(max_length=100)
    name = models.TextField()
    file = models.CharField(max_length=200, blank=True, help_text="The snapshot's own, in the storage.")
    checksum = models.CharField(max_length=64)
    group = models.TextField(blank=True)
    camera = models.TextField(blank=True)
    camera_id = models.BigIntegerField(null=True)
    packed_label = models.BinaryField(help_text="JSON, compressed by zlib.")

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["snapshot", "part", "source_id"], name="entries_by_part")]

    def item(self) -> "Item":
        from vision.kinds.items import Item

        label = orjson.loads(zlib.decompress(self.packed_label))
        path = Path(default_storage.path(self.file) if self.file else "")
        return Item(
            self.source_id, self.name, self.dataset, path, label, self.group, self.camera, self.checksum
        )
