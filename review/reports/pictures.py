"""An export's stills and clips. Every picture that leaves the portal in one comes through `Reel._shown`."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from footage.models import Recording
from review.reports.sources import Piece, Source
from review.reports.times import Span
from training.registry.active import PEOPLE_ROLES, models_for
from vision.arrays import Image, Size
from vision.kinds.stored import Stored
from vision.privacy.blurring import HOLD_S, Timed, blurred
from vision.starter.models import STARTERS
from vision.video import Frame
from vision.video.encode import encode
from vision.video.frame import even, to_yuv

MAX_SIDE = 1920
BREAK_S = 2.0  # A longer wait for the next frame is shown as missing footage, not as a frozen picture.
BEFORE, STILL_BEFORE = "Before", timedelta(seconds=3)


def head_finders(camera_id: int) -> list[Stored]:
    """The starter is always among them, so activating a weak model cannot uncover a face."""
    active = models_for(camera_id).by_role
    models = [by_role[role] for by_role in (STARTERS, active) for role in PEOPLE_ROLES]
    return list({model.version: model for model in models}.values())


class Reel:
    def __init__(self, source: Source, blur: bool) -> None:
        self.source = source
        self.finders = head_finders(source.camera.pk) if blur else []

    def stills(self) -> Iterator[tuple[str, datetime, bytes]]:
        """Titles, times and JPEGs of the moments that have footage."""
        incident = self.source.incident
        moments = {
            BEFORE: incident.starts_at - STILL_BEFORE,
            "When it was raised": incident.raised_at,
            "During": incident.raised_at + (incident.ends_at - incident.raised_at) / 2,
            "At its end": incident.ends_at,
        }
        last = None
        for title, wanted in moments.items():
            if (still := self._still(wanted)) and (
                last is None or still[0] > last + timedelta(seconds=HOLD_S)
            ):
                last = still[0]
                yield title, last, cv2.imencode(".jpg", still[1], [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()

    def write_clip(self, path: Path, on_frame: Callable[[], None]) -> Span | None:
        """Returns the times of its first and last frames, or None if there is no footage."""
        span = self.source.clip_span
        pictures = self._shown(span, span[0])
        if (first := next(pictures, None)) is None:
            return None
        first_s = last_s = first[0]
        rate = self.source.pieces(span)[0].recording.rate

        def captioned() -> Iterator[Timed]:
            nonlocal last_s
            for t, bgr in chain([first], pictures):
                if t - last_s > max(BREAK_S, 2 / rate):
                    yield last_s + 1 / rate, _with_caption(np.zeros_like(bgr), "No footage")
                last_s = t
                on_frame()
                yield t, _with_caption(bgr, self.source.moment(span[0] + timedelta(seconds=t)).exact)

        encode(path, ((t - first_s, to_yuv(bgr)) for t, bgr in captioned()), rate, quality=20)
        return span[0] + timedelta(seconds=first_s), span[0] + timedelta(seconds=last_s)

    def _still(self, wanted: datetime) -> tuple[datetime, Image] | None:
        # The neighbouring frames help to find heads. Slow footage has none that near.
        for reach in (timedelta(seconds=HOLD_S), timedelta(seconds=BREAK_S / 2)):
            pictures = self._shown((wanted - reach, wanted + reach), wanted)
            if nearest := min(pictures, key=lambda timed: abs(timed[0]), default=None):
                return wanted + timedelta(seconds=nearest[0]), nearest[1]
        return None

    def _shown(self, span: Span, zero: datetime) -> Iterator[Timed]:
        """Pictures of one size, with their times in seconds from `zero`."""
        if not (pieces := self.source.pieces(span)):
            return iter(())
        size = _size_of(pieces[0].recording)
        pictures = ((t, frame.bgr(size)) for t, frame in _frames(pieces, zero))
        return blurred(pictures, [model.load() for model in self.finders]) if self.finders else pictures


def _frames(pieces: Iterable[Piece], zero: datetime) -> Iterator[tuple[float, Frame]]:
    for start, end, recording in pieces:
        from_s, to_s, zero_s = ((at - recording.starts_at).total_seconds() for at in (start, end, zero))
        for frame in recording.open().frames(from_s):
            if frame.t >= to_s:
                break
            yield frame.t - zero_s, frame


def _size_of(recording: Recording) -> Size:
    width, height = recording.width * recording.pixel_ratio, recording.height
    scale = min(MAX_SIDE / max(width, height), 1)
    return even((max(round(width * scale), 2), max(round(height * scale), 2)))


def _with_caption(bgr: Image, text: str) -> Image:
    """The caption goes below the picture, so that it hides nothing."""
    height = 2 * max(bgr.shape[1] // 56, 9)
    bar = np.zeros((height, bgr.shape[1], 3), np.uint8)
    origin = height // 3, height * 3 // 4
    cv2.putText(bar, text, origin, cv2.FONT_HERSHEY_SIMPLEX, height / 44, (255, 255, 255), 1, cv2.LINE_AA)
    return np.vstack([bgr, bar])
