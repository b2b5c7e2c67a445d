"""Recordings with the state of their results, in a fixed number of queries."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Max, Q

from accounts.models import User
from footage.models import Recording
from inference.models import Analysis
from jobs.models import Job

BUSY = (Analysis.State.QUEUED, Analysis.State.RUNNING, Analysis.State.UPDATING)


@dataclass(frozen=True)
class Reviewed:
    recording: Recording
    current: Analysis | None  # Its results are the ones to show.
    latest: Analysis | None  # Its state is the one to show.
    incident_count: int

    @property
    def state(self) -> str:
        return self.latest.state if self.latest else ""

    @property
    def busy(self) -> bool:
        return self.state in BUSY

    @property
    def job(self) -> Job | None:
        return self.latest.job if self.latest else None


def with_results(recordings: Iterable[Recording]) -> list[Reviewed]:
    recordings = list(recordings)
    theirs = Analysis.objects.filter(recording__in=recordings).order_by()
    newest = theirs.filter(frozen=False).values("recording").annotate(newest=Max("pk")).values("newest")
    chosen = theirs.filter(Q(current=True) | Q(pk__in=newest)).select_related("job").defer("checkpoint")
    analyses = list(chosen.annotate(found=Count("findings")).order_by("pk"))
    latest = {analysis.recording_id: analysis for analysis in analyses}
    current = {analysis.recording_id: analysis for analysis in analyses if analysis.current}
    found = {recording_id: vars(analysis)["found"] for recording_id, analysis in current.items()}
    return [
        Reviewed(each, current.get(each.pk), latest.get(each.pk), found.get(each.pk, 0))
        for each in recordings
    ]


def latest_recordings(user: User, limit: int) -> list[Reviewed]:
    recordings = Recording.objects.visible_to(user).select_related("camera__site")
    return with_results(recordings.order_by("-pk")[:limit])
