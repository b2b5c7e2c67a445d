from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from annotation.models import Frame
from vision.captioning.words import MAX_CAPTION_CHARS

# A lead who accepts a frame has its author's caption before them.
VOUCHED_FOR = Q(accepted=True) | Q(frame__state=Frame.State.ACCEPTED, frame__author=F("author"))


class CaptionLabel(models.Model):
    """One description of a frame, for captioners to learn from. A frame may have several."""

    class Origin(models.TextChoices):
        IMPORTED = "imported", "Imported"
        WRITTEN = "written", "Written in the editor"
        CORRECTED = "corrected", "A manager's correction"
        MODEL = "model", "Model-labelled"

    frame = models.ForeignKey(Frame, models.CASCADE, related_name="captions")
    text = models.CharField(max_length=MAX_CAPTION_CHARS)
    origin = models.CharField(max_length=10, choices=Origin)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    accepted = models.BooleanField(default=False)
    scene = models.JSONField(null=True, help_text="The count, speed and kind of incident, where measured.")
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "caption"
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["frame", "author"], condition=Q(origin="written"), name="one_written_caption_each"
            )
        ]

    def __str__(self) -> str:
        return self.text
