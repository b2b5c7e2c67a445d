"""Fruin's levels of service, and the limit that follows from a floor area."""

from bisect import bisect_left

LETTERS = "ABCDEF"
# The tops of levels A to E, in people a square metre.
TOPS = {
    "walkway": (0.31, 0.43, 0.72, 1.08, 2.15),
    "stairs": (0.54, 0.72, 1.08, 1.54, 2.69),
    "platform": (0.83, 1.08, 1.54, 3.59, 5.38),
}
# People hide one another before a queue reaches level E, so a counter might never see it do so.
HIGHEST_LIMIT = 2.5


def level(per_m2: float, use: str) -> str:
    return LETTERS[bisect_left(TOPS[use], per_m2)]


def limit(area_m2: float, use: str) -> int:
    """The most people that the floor holds at level D."""
    return max(1, int(area_m2 * min(TOPS[use][3], HIGHEST_LIMIT)))
