from datetime import datetime, timedelta
from typing import Any, Self, TypeVar

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from footage.models import Camera, Recording, Zone
from footage.roles import WATCH
from inference import tables
from inference.kinds import Kind, Level, Severity, Variant
from inference.sentences import into_recording, sentence
from jobs.models import Job

CHUNK_S = 10
Result = TypeVar("Result", bound=models.Model)


def review_path(recording_id: int) -> str:
    """Spelt out, because reversing a name loads every view, which a command has no time for."""
    return f"/review/recordings/{recording_id}/"


class ResultQuerySet(models.QuerySet[Result]):
    def visible_to(self, user: User) -> Self:
        return (
            self.filter(camera__in=Camera.objects.visible_to(user)) if user.has_role(*WATCH) else self.none()
        )


class AnalysisQuerySet(ResultQuerySet["Analysis"]):
    def due(self) -> Self:
        """Those with stored percepts that are not yet interpreted under their present scene."""
        behind = Q(interpreted_chunks__lt=F("perceived_chunks")) | Q(perceived_all=True)
        return self.filter(behind, complete=False, frozen=False)


class Analysis(models.Model):
    """One pass of a model over a recording. A change of scene is applied to it in place, chunk by chunk."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        UPDATING = "updating"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="analyses")
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="analyses")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, help_text="When its results were last completed.")
    current = models.BooleanField(default=False, help_text="Whether its results are the recording's.")
    frozen = models.BooleanField(
        default=False, help_text="Its percepts are gone, so it can no longer change."
    )

    # Copied from the recording, which the results outlive.
    name = models.CharField(max_length=255)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    duration_s = models.FloatField()
    frame_count = models.PositiveIntegerField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    model = models.CharField(max_length=100, default="starter")
    model_version = models.CharField(max_length=100, blank=True)
    model_versions = models.JSONField(default=dict, help_text="The name and version of each role's model.")
    sensitivity = models.JSONField(default=dict, help_text="The level of each kind, as it was applied.")
    settings = models.JSONField(default=dict, help_text="How the video was decoded and sampled.")
    scene = models.JSONField(help_text="The camera's lines, zones and ignored areas, as they were applied.")
    own_lines = models.JSONField(default=list, help_text="Lines for this recording alone. Ids are negative.")
    revision = models.PositiveIntegerField(default=0, help_text="How many times it was wound back.")
    follows = models.CharField(
        max_length=100, blank=True, help_text="Which results of the recording before it went on from."
    )

    perceived_chunks = models.PositiveIntegerField(default=0)
    perceived_all = models.BooleanField(default=False)
    interpreted_chunks = models.PositiveIntegerField(default=0, help_text="Under the present scene.")
    complete = models.BooleanField(default=False, help_text="Interpreted to the end under the present scene.")
    checkpoint = models.JSONField(default=dict, help_text="What interpreting needs for the next chunk.")

    analysed_s = models.FloatField(default=0, help_text="How far there are results, of any revision.")
    gaps = models.JSONField(default=list, help_text="[[start, end], ...] in seconds, where there is no data.")
    summary = models.JSONField(default=dict)

    objects = AnalysisQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "analyses"
        ordering = ["-id"]
        indexes = [models.Index(fields=["camera", "ends_at", "starts_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["recording"], condition=Q(current=True), name="one_current_analysis"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def state(self) -> str:
        if self.complete:
            return Analysis.State.DONE
        if self.frozen or self.job is None:
            return Analysis.State.CANCELLED
        return Analysis.State.UPDATING if self.job.state == Job.State.DONE else self.job.state

    @property
    def url(self) -> str | None:
        return review_path(self.recording_id) if self.recording_id else None

    @property
    def lines(self) -> list[dict[str, Any]]:
        return [*self.own_lines, *self.scene["lines"]]

    @property
    def peak_count(self) -> float | None:
        return tables.peak(self.summary, "count")

    @property
    def mean_count(self) -> float | None:
        return tables.mean(self.summary, "count")

    @property
    def interpreted_s(self) -> float:
        return self.duration_s if self.complete else min(self.interpreted_chunks * CHUNK_S, self.duration_s)

    @property
    def folder(self) -> str:
        """Where in the storage its files are."""
        return f"analyses/{self.pk}"

    def time_at(self, t: float) -> datetime:
        return self.starts_at + timedelta(seconds=t)

    @property
    def time_known(self) -> bool:
        return self.recording is None or self.recording.time_known


class Chunk(models.Model):
    """CHUNK_S seconds of an analysis. There is none where nothing could be decoded."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="chunks")
    index = models.PositiveIntegerField()
    percepts = models.CharField(max_length=200, help_text="A name in the storage.")
    overlay = models.CharField(max_length=200, blank=True, help_text="A name in the storage.")
    summary = models.JSONField(null=True)
    table = models.BinaryField(null=True, help_text="A row for each sample. Null until it is interpreted.")

    class Meta:
        verbose_name, verbose_name_plural = "piece of an analysis", "pieces of analyses"
        ordering = ["index"]
        constraints = [models.UniqueConstraint(fields=["analysis", "index"], name="one_chunk_an_index")]


class Measurement(models.Model):
    """One minute of one camera, worked out from the chunks over it. A minute with no data has no row."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="measurements", db_index=False)
    starts_at = models.DateTimeField()
    # The summary's main figures again, so that the database can roll up long ranges by itself.
    seconds = models.FloatField(help_text="How much of the minute has data.")
    samples = models.PositiveIntegerField()
    count_sum = models.FloatField()
    count_peak = models.FloatField()
    summary = models.JSONField()

    objects = ResultQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = "minute of measurements", "minutes of measurements"
        ordering = ["starts_at"]
        constraints = [models.UniqueConstraint(fields=["camera", "starts_at"], name="one_row_a_minute")]


class StaleSpan(models.Model):
    """A stretch whose measurements must be worked out again, and that is too long for one transaction."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="+")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    class Meta:
        verbose_name = "pending update"


class Sensitivity(models.Model):
    """A kind with no row is at the normal level."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="sensitivities", db_index=False)
    kind = models.CharField(max_length=30, choices=Kind)
    level = models.CharField(max_length=10, choices=Level)

    class Meta:
        verbose_name, verbose_name_plural = "sensitivity setting", "sensitivity settings"
        constraints = [models.UniqueConstraint(fields=["camera", "kind"], name="one_level_a_kind")]


class Account(models.Model):
    """What is said of an incident, apart from when it was."""

    kind = models.CharField(max_length=30, choices=Kind)
    variant = models.CharField(max_length=30, choices=Variant, blank=True)
    severity = models.CharField(max_length=10, choices=Severity, default=Severity.WARNING)
    confidence = models.FloatField()
    where = models.JSONField(null=True, blank=True, help_text="[x1, y1, x2, y2] in shares of the frame.")
    zone = models.ForeignKey(Zone, models.SET_NULL, null=True, blank=True, related_name="+")
    facts = models.JSONField(default=dict, help_text="The measurements that its sentence is built from.")
    signals = models.JSONField(default=list, help_text="The names of the series that raised it.")

    class Meta:
        abstract = True

    @property
    def account(self) -> dict[str, Any]:
        names = ("kind", "variant", "severity", "confidence", "where", "zone_id", "facts", "signals")
        return {name: getattr(self, name) for name in names}

    def told(self, camera: Camera, analysis: Analysis | None, start: datetime, end: datetime) -> str:
        if analysis and not analysis.time_known:
            when = into_recording((start - analysis.starts_at).total_seconds())
        else:
            when = f"{start.astimezone(camera.site.zone):%H:%M:%S}"
        return sentence(self.kind, self.variant, self.facts, (end - start).total_seconds(), camera.name, when)


class IncidentQuerySet(ResultQuerySet["Incident"]):
    def standing(self) -> Self:
        return self.filter(Q(analysis__isnull=False) | Q(added_by__isnull=False))

    def withdrawn(self) -> Self:
        return self.filter(analysis=None, added_by=None)


class Incident(Account):
    """The lasting record of something that happened. It keeps its id, however often it is found."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="incidents")
    analysis = models.ForeignKey(
        Analysis,
        models.SET_NULL,
        null=True,
        related_name="incidents",
        help_text="The one in which it begins. Null if added by hand, or while no current analysis finds it.",
    )
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    starts_at = models.DateTimeField()
    raised_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    recomputed_at = models.DateTimeField(null=True, help_text="When its figures were last worked out anew.")

    objects = IncidentQuerySet.as_manager()

    class Meta:
        ordering = ["-starts_at", "-id"]
        indexes = [
            models.Index(fields=["camera", "ends_at", "starts_at"]),
            models.Index(fields=["starts_at"]),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def withdrawn(self) -> bool:
        return self.analysis_id is None and self.added_by_id is None

    @property
    def start_s(self) -> float | None:
        return max((self.starts_at - self.analysis.starts_at).total_seconds(), 0) if self.analysis else None

    @property
    def url(self) -> str | None:
        """The review page at its start, for as long as the footage is kept."""
        page = self.analysis.url if self.analysis else None
        return page and f"{page}?t={self.start_s:.2f}"

    def retell(self) -> None:
        self.text = self.told(self.camera, self.analysis, self.starts_at, self.ends_at)


class Sighting(Account):
    """An incident as one analysis saw it. Times are seconds from the recording's start."""

    analysis: "models.ForeignKey[Analysis, Analysis]"
    revision = models.PositiveIntegerField()
    start_s = models.FloatField()
    raised_s = models.FloatField()
    end_s = models.FloatField()

    class Meta:
        abstract = True

    @property
    def span(self) -> tuple[datetime, datetime]:
        """It may have begun in an earlier recording."""
        return self.analysis.time_at(self.facts.get("began_s", self.start_s)), self.analysis.time_at(
            self.end_s
        )

    @property
    def text(self) -> str:
        return self.told(self.analysis.camera, self.analysis, *self.span)

    @property
    def url(self) -> str | None:
        return self.analysis.url and f"{self.analysis.url}?t={self.start_s:.2f}"


class Candidate(Sighting):
    """What one level of sensitivity raises. Every level's are kept, so a change of level needs no footage."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="candidates")
    level = models.CharField(max_length=10, choices=Level)

    class Meta:
        verbose_name, verbose_name_plural = "sensitivity preview", "sensitivity previews"
        ordering = ["start_s", "id"]


class Finding(Sighting):
    """What the camera's own level of sensitivity raises."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="findings")
    incident = models.ForeignKey(Incident, models.SET_NULL, null=True, related_name="findings")

    class Meta:
        verbose_name = "sighting of an incident"
        verbose_name_plural = "sightings of incidents"
        ordering = ["start_s", "kind", "zone_id"]


class Outbox(models.Model):
    """News of an incident: it was raised, or grew more severe. It shares the incident's transaction."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="outbox", db_index=False)
    severity = models.CharField(max_length=10, choices=Severity)
    recomputed = models.BooleanField(default=False, help_text="From footage that had been analysed before.")
    created_at = models.DateTimeField(default=timezone.now)
    taken_at = models.DateTimeField(null=True, db_index=True, help_text="When it was turned into alerts.")

    class Meta:
        verbose_name, verbose_name_plural = "notice of an incident", "notices of incidents"
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["incident", "severity"], name="one_notice_a_severity")]
