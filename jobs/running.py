"""What a handler sees of its job."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import Any

from django.db import transaction
from django.utils import timezone

from jobs.claims import owned
from jobs.models import Job, LogLine

PROGRESS_EVERY_S = 0.5


class Superseded(BaseException):
    """This attempt no longer owns its job. Not an Exception, so a handler's `except` lets it by."""


class Running:
    """One attempt at a job. Each write raises Superseded once the job is cancelled or handed to another."""

    def __init__(self, job: Job, on_progress: Callable[[float], None] | None = None) -> None:
        self.id = job.pk
        self.args: dict[str, Any] = job.args
        self.checkpoint: Any = job.checkpoint
        self._job = job
        self._on_progress = on_progress
        self._first_progress: tuple[float, float] | None = None
        self._next_write_s = 0.0

    def progress(self, share: float) -> None:
        """Reports how much of the whole job is done. It is cheap enough to call for every frame."""
        share = min(float(share), 1.0) if share > 0 else 0.0
        now_s = monotonic()
        if self._on_progress:
            self._on_progress(share)
        if now_s < self._next_write_s:
            return
        self._next_write_s = now_s + PROGRESS_EVERY_S
        # Measuring from this attempt's first report leaves out start-up and earlier attempts.
        first_s, first_share = self._first_progress = self._first_progress or (now_s, share)
        expected_at = None
        if share - first_share > 1e-6:
            left_s = (1 - share) * (now_s - first_s) / (share - first_share)
            expected_at = timezone.now() + timedelta(seconds=left_s)
        self._write(progress=share, expected_at=expected_at)

    def log(self, text: str) -> None:
        with self.commit():
            LogLine.objects.create(job_id=self.id, text=text)

    @contextmanager
    def commit(self, checkpoint: Any = None) -> Iterator[None]:
        """One transaction for results and their checkpoint. It holds the write lock, so compute first."""
        with transaction.atomic():
            self._write(**({} if checkpoint is None else {"checkpoint": checkpoint, "losses": 0}))
            yield
        if checkpoint is not None:
            self.checkpoint = checkpoint

    def _write(self, **fields: object) -> None:
        if not owned(self._job).update(heartbeat_at=timezone.now(), **fields):
            raise Superseded
