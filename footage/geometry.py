"""What makes a drawn line or area usable. Points are shares of the frame."""

import math
from collections.abc import Sequence
from itertools import combinations

Point = Sequence[float]

MIN_LENGTH = 0.01
MIN_AREA = 0.0001
MAX_POINTS = 64


def line_fault(points: Sequence[Point]) -> str | None:
    if len(points) != 2:
        return "needs exactly two points"
    return _range_fault(points) or ("is too short" if math.dist(*points) < MIN_LENGTH else None)


def area_fault(points: Sequence[Point]) -> str | None:
    if not 3 <= len(points) <= MAX_POINTS:
        return f"needs from 3 to {MAX_POINTS} points"
    if fault := _range_fault(points):
        return fault
    edges = list(zip(points, [*points[1:], points[0]], strict=True))
    for (first, one), (second, other) in combinations(enumerate(edges), 2):
        if second - first not in (1, len(edges) - 1) and _meet(*one, *other):
            return "crosses itself"
    return "is too small or too thin" if area_of(points) < MIN_AREA else None


def area_of(points: Sequence[Point]) -> float:
    return abs(sum(turn((0, 0), points[n - 1], point) for n, point in enumerate(points))) / 2


def _range_fault(points: Sequence[Point]) -> str | None:
    if any(len(point) != 2 for point in points):
        return "has a point that is not an x and a y"
    inside = all(0 <= share <= 1 for point in points for share in point)
    return None if inside else "has a point outside the picture"


def turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    overlap = all(min(a[i], b[i]) <= max(c[i], d[i]) and min(c[i], d[i]) <= max(a[i], b[i]) for i in (0, 1))
    return overlap and turn(a, b, c) * turn(a, b, d) <= 0 and turn(c, d, a) * turn(c, d, b) <= 0
