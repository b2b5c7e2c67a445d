"""Which footage an export draws on. Nothing here decodes."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.utils.text import slugify

from footage.models import Camera, Recording
from inference.models import Incident
from review.playing import footage_between
from review.reports.times import Moment, Span, uncovered

MAX_MEASURED = timedelta(hours=2)


class Piece(NamedTuple):
    start: datetime
    end: datetime
    recording: Recording


@dataclass
class Source:
    """One camera around an incident."""

    camera: Camera
    incident: Incident
    before_s: float
    length_s: float

    @property
    def is_own(self) -> bool:
        return self.camera.pk == self.incident.camera_id

    @property
    def stem(self) -> str:
        """How the names of its files begin. Every file system must take it."""
        return f"camera-{self.camera.pk}-{slugify(self.camera.name)[:40]}".strip("-")

    @cached_property
    def recording(self) -> Recording | None:
        """The one in which the incident was seen."""
        seen_in = self.incident.analysis or getattr(self.incident, "anchor", None)
        return seen_in.recording if seen_in and self.is_own else None

    @property
    def undated(self) -> Recording | None:
        """That recording, if its time is a stand-in, which lines up with no other footage."""
        return self.recording if self.recording and not self.recording.time_known else None

    @property
    def clip_span(self) -> Span:
        start = self.incident.starts_at - timedelta(seconds=self.before_s)
        end = start + timedelta(seconds=self.length_s)
        if self.undated:
            return max(start, self.undated.starts_at), min(end, self.undated.ends_at)
        return start, end

    @property
    def measured_span(self) -> Span:
        """The clip and the whole incident, within a limit."""
        start, end = self.clip_span
        start = max(min(start, self.incident.starts_at), end - MAX_MEASURED)
        return start, min(max(end, self.incident.ends_at), start + MAX_MEASURED)

    def moment(self, at: datetime) -> Moment:
        return Moment(at, self.camera.site.zone, self.undated.starts_at if self.undated else None)

    def pieces(self, span: Span) -> list[Piece]:
        """In order of time. Where recordings overlap, the incident's own is taken, and then the newest."""
        dated = [one for one in footage_between([self.camera.pk], *span) if one.time_known]
        dated.sort(key=lambda one: (one == self.recording, one.pk), reverse=True)
        pieces: list[Piece] = []
        for recording in [self.undated] if self.undated else dated:
            within = max(span[0], recording.starts_at), min(span[1], recording.ends_at)
            pieces += [Piece(*part, recording) for part in uncovered(within, [one[:2] for one in pieces])]
        return sorted(pieces, key=lambda piece: piece.start)

    @property
    def frame_count(self) -> int:
        pieces = self.pieces(self.clip_span)
        return round(sum((end - start).total_seconds() * recording.rate for start, end, recording in pieces))
