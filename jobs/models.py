from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.roles import Role


class Queue(models.TextChoices):
    TRAINING = "training"
    ANALYSIS = "analysis"
    QUICK = "quick"


class JobQuerySet(models.QuerySet["Job"]):
    def visible_to(self, user: User) -> "JobQuerySet":
        if user.has_role(Role.MANAGER, Role.ML, Role.ADMIN):
            return self.all()
        return self.filter(created_by=user)

    def for_listing(self) -> "JobQuerySet":
        return self.select_related("created_by").defer("args", "checkpoint")

    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    name = models.CharField(max_length=100, help_text="The handler that does the work.")
    args = models.JSONField(default=dict)
    key = models.CharField(max_length=200, blank=True, help_text="Jobs with one key run one at a time.")
    queue = models.CharField(max_length=20, choices=Queue)
    title = models.TextField()
    url = models.TextField(blank=True, help_text="The page that shows the result.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="jobs")

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    attempt = models.PositiveIntegerField(default=0, help_text="How many times the job has been started.")
    losses = models.PositiveIntegerField(default=0, help_text="Attempts that died since the last checkpoint.")
    checkpoint = models.JSONField(null=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    message = models.TextField(blank=True, help_text="Why the job failed.")
    worker = models.CharField(max_length=300, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    expected_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state", "queue"]), models.Index(fields=["key", "state"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=Q(state="running") & ~Q(key=""), name="one_running_job_a_key"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @property
    def is_unfinished(self) -> bool:
        return self.state in (Job.State.QUEUED, Job.State.RUNNING)

    @property
    def can_retry(self) -> bool:
        return self.state in (Job.State.FAILED, Job.State.CANCELLED)

    @property
    def seconds_left(self) -> float | None:
        if self.state != Job.State.RUNNING or self.expected_at is None:
            return None
        left_s = (self.expected_at - timezone.now()).total_seconds()
        return left_s if left_s > 0 else None

    @property
    def seconds_taken(self) -> float | None:
        if self.started_at is None or self.state == Job.State.QUEUED:
            return None
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds()


class LogLine(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="log")
    at = models.DateTimeField(default=timezone.now)
    text = models.TextField()

    class Meta:
        ordering = ["id"]
