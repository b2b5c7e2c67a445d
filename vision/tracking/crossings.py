"""Counts tracks across lines. For a line drawn top to bottom, "in" is left to right on screen."""

import math
from typing import Literal, NamedTuple

from vision.tracking.tracker import Track

CLEARANCE = 0.1  # body heights that feet must get past a line, so that standing on it counts nothing

Line = tuple[float, float, float, float]


class Crossing(NamedTuple):
    line: int
    direction: Literal["in", "out"]
    t: float
    track: int


def crossing(track: Track, line_id: int, line_px: Line) -> Crossing | None:
    """Call for each line whenever the track is seen. It remembers its side of the line."""
    x1, y1, x2, y2 = line_px
    left, top, right, bottom = track.xyxy
    x, y, length = (left + right) / 2 - x1, bottom - y1, math.hypot(x2 - x1, y2 - y1)
    across = (x * (y2 - y1) - y * (x2 - x1)) / length
    along = (x * (x2 - x1) + y * (y2 - y1)) / length**2
    first = [math.copysign(1, across), across, along, False]
    side, was_across, was_along, through = track.sides.get(str(line_id), first)
    if (across < 0) != (was_across < 0):
        met_at = was_along + (along - was_along) * was_across / (was_across - across)
        through = -1e-6 <= met_at <= 1 + 1e-6
    found = None
    if track.confirmed and -side * across > CLEARANCE * (bottom - top):
        side = -side
        if through:
            found = Crossing(line_id, "in" if side > 0 else "out", track.seen_s, track.id)
    track.sides[str(line_id)] = [side, across, along, through]
    return found
