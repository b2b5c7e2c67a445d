from typing import Self

from django.db import models
from django.db.models import Q

from accounts.models import User
from annotation.captions.models import CaptionLabel
from footage.models import Camera, Recording
from footage.names import name_key
from inference.models import Incident, ResultQuerySet, review_path
from jobs.models import Job

WRITE, WRITE_LATER, LABEL = "captioning.write", "captioning.write_later", "captioning.label"  # jobs


class CaptionQuerySet(ResultQuerySet["Caption"]):
    def of_standing(self) -> Self:
        """Without those of incidents that are no longer found, unless a manager vouched for them."""
        found = Q(incident__analysis__isnull=False) | Q(incident__added_by__isnull=False)
        return self.filter(Q(incident=None) | found | Q(state__in=Caption.VOUCHED_FOR))


class Caption(models.Model):
    """A frame in words. It is kept apart from what was measured, and outlives its footage and analysis."""

    class Subject(models.TextChoices):
        RECORDING = "recording"
        INCIDENT = "incident"
        MOMENT = "moment"

    class State(models.TextChoices):
        WAITING = "waiting"
        WITHHELD = "withheld"
        WRITTEN = "written", "Written by a model"
        ACCEPTED = "accepted"
        EDITED = "edited"
        REJECTED = "rejected"

    VOUCHED_FOR = (State.ACCEPTED, State.EDITED)
    JUDGED = (*VOUCHED_FOR, State.REJECTED)  # No model writes over these.

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="captions", db_index=False)
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="captions")
    incident = models.OneToOneField(Incident, models.CASCADE, null=True, related_name="caption")
    subject = models.CharField(max_length=10, choices=Subject)
    t = models.FloatField(help_text="Seconds from the recording's start.")
    at = models.DateTimeField()

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    text = models.TextField(blank=True, help_text="Empty unless it is fit to show.")
    key = models.TextField(blank=True, editable=False, help_text="The text, without letter case.")
    why = models.TextField(blank=True, help_text="Why the model's caption is withheld.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    model = models.CharField(max_length=100, blank=True)
    model_version = models.CharField(max_length=100, blank=True)
    model_text = models.TextField(blank=True, help_text="What the model wrote, unless that was withheld.")
    confidence = models.FloatField(null=True)
    scene = models.JSONField(default=dict, help_text="The measurements that it was checked against.")

    judged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    judged_at = models.DateTimeField(null=True)
    label = models.OneToOneField(CaptionLabel, models.SET_NULL, null=True, related_name="+")

    objects = CaptionQuerySet.as_manager()

    class Meta:
        ordering = ["-at", "-id"]
        indexes = [models.Index(fields=["camera", "at"]), models.Index(fields=["at"])]

    def __str__(self) -> str:
        return self.text or f"Caption {self.pk}"

    def show(self, state: State, text: str = "") -> None:
        self.state, self.text, self.key = state, text, name_key(text)

    @property
    def credit(self) -> str:
        """Who stands behind the text. It goes wherever the text goes."""
        if self.state == Caption.State.EDITED:
            return f"{'Model-written, edited' if self.model_text else 'Written'} by {self.judged_by}"
        if self.state == Caption.State.ACCEPTED:
            return f"Model-written, accepted by {self.judged_by}"
        return "Model-written, not checked" if self.text else ""

    @property
    def is_awaited(self) -> bool:
        return self.state == Caption.State.WAITING and self.job is not None and self.job.is_unfinished

    @property
    def url(self) -> str | None:
        return f"{review_path(self.recording_id)}?t={self.t:.2f}" if self.recording_id else None
