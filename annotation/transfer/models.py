import json
import os
import uuid
import zlib
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from annotation.roles import CURATE
from jobs.models import Job
from vision.formats.sheets import Note

PREVIEW, IMPORT, EXPORT = "preview labels", "import labels", "export labels"  # the names of their jobs
Row = TypeVar("Row", bound="Transfer")


class TransferQuerySet(models.QuerySet[Row]):
    def visible_to(self, user: User) -> Self:
        return (
            self.select_related("job__created_by", "dataset", "created_by")
            if user.has_role(*CURATE)
            else self.none()
        )


class Transfer(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="Its latest.")
    path = models.TextField(blank=True, help_text="The file: URI that a command reads or writes.")
    report = models.JSONField(null=True, help_text="Null until it is done.")

    class Meta:
        abstract = True
        ordering = ["-created_at"]

    @property
    def local_path(self) -> Path:
        return Path(os.fsdecode(unquote_to_bytes(self.path.removeprefix("file://"))))


class Import(Transfer):
    """A folder or file of labels: on its way in, previewed, and then the report of what became of it."""

    dataset = models.ForeignKey("annotation.Dataset", models.CASCADE, null=True, related_name="imports")
    dataset_name = models.CharField(max_length=100, help_text="It is made if there is none of this name.")
    name = models.CharField(max_length=255, help_text="Of the file or folder.")
    size_bytes = models.BigIntegerField(default=0)
    format = models.CharField(max_length=30, blank=True, help_text="Blank to have it recognised.")
    map = models.JSONField(default=dict, help_text="Parts by class name, in addition to the usual ones.")
    model = models.CharField(max_length=100, blank=True, help_text="What made the labels, if no person did.")
    fit = models.BooleanField(default=False, help_text="Whether a new dataset fits frames inside 704x576.")
    started = models.BooleanField(default=False, help_text="Whether its job imports, or only previews.")
    preview = models.JSONField(null=True)
    packed_notes = models.BinaryField(default=b"")

    objects = TransferQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/datasets/import/{self.pk}/"  # reverse() loads every view, which would slow the command.

    @property
    def part(self) -> Path:
        """Where an upload waits. `footage.expiry` clears it a day after its last chunk."""
        return Path(settings.MEDIA_ROOT, "incoming", f"labels-{self.pk}")

    @property
    def received_bytes(self) -> int:
        try:
            return self.size_bytes if self.job_id else self.part.stat().st_size
        except FileNotFoundError:
            return 0

    @property
    def state(self) -> str:
        if self.report:
            return "done"
        if self.job is None:
            return "uploading"
        if self.job.is_unfinished:
            return "importing" if self.started else "reading"
        return "previewed" if self.job.state == Job.State.DONE else "failed"

    @property
    def notes(self) -> list[Note]:
        rows: list[Any] = json.loads(zlib.decompress(self.packed_notes)) if self.packed_notes else []
        return [Note(*row) for row in rows]

    @notes.setter
    def notes(self, notes: list[Note]) -> None:
        self.packed_notes = zlib.compress(json.dumps(notes).encode(), 3)


class Export(Transfer):
    dataset = models.ForeignKey("annotation.Dataset", models.CASCADE, related_name="exports")
    format = models.CharField(max_length=30)
    file = models.CharField(max_length=200, blank=True, help_text="The zip's name in the storage.")

    objects = TransferQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.dataset} as {self.format}"

    def get_absolute_url(self) -> str:
        return reverse("annotation:export", args=[self.dataset_id])

    @property
    def file_url(self) -> str | None:
        return reverse("annotation:api_export_file", args=[self.pk]) if self.file else None
