"""Counts tracks across lines. For a line drawn top to bottom, "in" is left to right on screen."""

import math
from typing import Literal, NamedTuple

from vision.tracking.tracker import Track

CLEARANCE = 0.1  # body heights that feet must get past a line, so that standing on it counts nothing
MIN_WALK = 0.2  # and that the person must really have moved, since a box's foot jumps when legs are hidden

Line = tuple[float, float, float, float]
Direction = Literal["in", "out"]
DIRECTIONS: tuple[Direction, Direction] = ("in", "out")


class Crossing(NamedTuple):
    line: int
    direction: Direction
    t: float
    track: int | None  # None for someone whom no track follows


def crossing(track: Track, line_id: int, line_px: Line) -> Crossing | None:
    """Call for each line whenever the track is seen. It remembers its side of the line."""
    x1, y1, x2, y2 = line_px
    left, top, right, bottom = track.xyxy
    x, y, length = (left + right) / 2 - x1, bottom - y1, math.hypot(x2 - x1, y2 - y1)
    across = (x * (y2 - y1) - y * (x2 - x1)) / length
    along = (x * (x2 - x1) + y * (y2 - y1)) / length**2
    walked = (track.walked[0] * (y2 - y1) - track.walked[1] * (x2 - x1)) / length
    first = [math.copysign(1, across), across, along, False, walked]
    side, was_across, was_along, through, turned_at = track.sides.get(str(line_id), first)
    turned_at = side * max(side * turned_at, side * walked)
    if (across < 0) != (was_across < 0):
        met_at = was_along + (along - was_along) * was_across / (was_across - across)
        through = -1e-6 <= met_at <= 1 + 1e-6
    found, height = None, bottom - top
    if (
        track.confirmed
        and -side * across > CLEARANCE * height
        and abs(walked - turned_at) > MIN_WALK * height
    ):
        side, turned_at = -side, walked
        if through:
            found = Crossing(line_id, "in" if side > 0 else "out", track.seen_s, track.id)
    track.sides[str(line_id)] = [side, across, along, through, turned_at]
    return found
