"""What people make of incidents. It hangs on the lasting incident, so no analysis can take it away."""

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from footage.models import Recording
from inference.models import Incident

MAX_NOTE = 2000


class Verdict(models.TextChoices):
    CONFIRMED = "confirmed"
    FALSE_ALARM = "false_alarm", "False alarm"


class Review(models.Model):
    """Where an incident stands. There is none until someone acts on it; `judging` is the one writer."""

    incident = models.OneToOneField(Incident, models.CASCADE, primary_key=True, related_name="review")
    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    judged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    judged_at = models.DateTimeField(null=True)
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each verdict or assignment.")


class Entry(models.Model):
    """One step in an incident's history. An undone step is marked, never removed."""

    class Action(models.TextChoices):
        ADDED = "added"
        VERDICT = "verdict"
        ASSIGNMENT = "assignment"
        NOTE = "note"

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="history")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=20, choices=Action)
    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    text = models.TextField(blank=True, help_text="A note, or the incident's sentence when it was judged.")
    undone_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        ordering = ["id"]

    def __str__(self) -> str:
        if self.action == Entry.Action.VERDICT:
            words = {
                Verdict.CONFIRMED.value: "Confirmed",
                Verdict.FALSE_ALARM.value: "Marked as a false alarm",
            }
            return words.get(self.verdict, "Reopened")
        if self.action == Entry.Action.ASSIGNMENT:
            return f"Assigned to {self.assignee}" if self.assignee else "Unassigned"
        return "Noted" if self.action == Entry.Action.NOTE else "Added by hand"


class Thumbnail(models.Model):
    """A still of an incident, kept apart from its recording so that it outlives it."""

    incident = models.OneToOneField(Incident, models.CASCADE, primary_key=True, related_name="thumbnail")
    image = models.CharField(max_length=200, help_text="A name in the storage.")


class Anchor(models.Model):
    """The footage in which someone saw an incident, so that the two move together in time."""

    incident = models.OneToOneField(Incident, models.CASCADE, primary_key=True, related_name="anchor")
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="anchors")
    start_s = models.FloatField()

    class Meta:
        verbose_name, verbose_name_plural = "incident added by hand", "incidents added by hand"


def review_of(incident: Incident) -> Review:
    """Its review, or an unsaved blank one."""
    return getattr(incident, "review", None) or Review(incident_id=incident.pk)


def standing(user: User) -> QuerySet[Incident]:
    """The incidents to show: those that an analysis finds now, and any that a person has acted on."""
    return Incident.objects.visible_to(user).filter(Q(analysis__isnull=False) | Q(review__isnull=False))
