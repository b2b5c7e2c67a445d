"""Times as reports give them: by the site's clock, or from the start of footage that has no known time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from footage.models import local_text
from inference.sentences import into_recording

Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Moment:
    at: datetime
    zone: ZoneInfo
    origin: datetime | None = None  # the start of the recording, if its time of day is a stand-in

    def __str__(self) -> str:
        if self.origin:
            return into_recording(max((self.at - self.origin).total_seconds(), 0))
        return local_text(self.at, self.zone)

    @property
    def exact(self) -> str:
        if self.origin:
            return f"{(self.at - self.origin).total_seconds():.3f} s"
        return self.at.astimezone(self.zone).isoformat(" ", "milliseconds")


def uncovered(span: Span, covers: Iterable[Span], over_s: float = 0) -> list[Span]:
    """The parts of the span that are outside all the covers, and longer than `over_s`."""
    left, (start, end) = [], span
    for first, last in sorted([*covers, (end, end)]):
        if min(first, end) - start > timedelta(seconds=over_s):
            left.append((start, min(first, end)))
        start = max(start, last)
    return left
