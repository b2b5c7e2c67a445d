"""Joins loose boxes into people, for formats that do not say which belong together."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats
from vision.boxes import areas, around, centres, overlaps, sizes
from vision.errors import BadInput
from vision.labels import MARKS, Mark

MAX_LOOSE = 3_000  # of one part; the cost of matching grows with the square
MIN_INSIDE = 0.6
MAX_DROP = 0.4  # how far down a body its head may start
TOO_FAR = 10.0
# Each mark's usual width as a share of the body's.
WIDTHS = {"body": 1.0, "head_shoulder": 0.85, "head": 0.36}


def link(marks: Sequence[Mark], places: Sequence[Sequence[float]]) -> list[list[int]]:
    """Groups the indexes by person. From the body down, each mark goes to the person whose top it fits."""
    people: list[list[int]] = []
    for mark in MARKS:
        loose = [index for index, other in enumerate(marks) if other == mark]
        if loose and people:
            for row, column in _match(mark, [places[index] for index in loose], people, marks, places):
                people[column].append(loose[row])
                loose[row] = -1
        people += [[index] for index in loose if index >= 0]
    return sorted(people, key=min)


def _match(
    mark: Mark,
    loose: list[Sequence[float]],
    people: list[list[int]],
    marks: Sequence[Mark],
    places: Sequence[Sequence[float]],
) -> list[tuple[int, int]]:
    from scipy.optimize import linear_sum_assignment

    if len(loose) * len(people) > MAX_LOOSE**2:
        raise BadInput(f"it has more than the limit of {MAX_LOOSE:,} loose boxes of a part to link.")
    hosts = [person[-1] for person in people]  # the smallest box so far says most about where the head is
    outer = np.array([places[host] for host in hosts])
    inner = np.array(loose)
    if mark == "point":
        inner = around(inner, np.full(2, 0.01))
    cost, fits = _costs(inner, outer, np.array([marks[host] == "body" for host in hosts]))
    if mark != "point":
        expected = WIDTHS[mark] * sizes(outer)[:, 0] / [WIDTHS[marks[host]] for host in hosts]
        cost += 0.3 * np.abs(np.log(sizes(inner)[:, :1] / expected))
    rows, columns = linear_sum_assignment(np.where(fits, np.minimum(cost, TOO_FAR / 2), TOO_FAR))
    return [(row, column) for row, column in zip(rows, columns, strict=True) if fits[row, column]]


def _costs(inner: Floats, outer: Floats, is_body: np.ndarray) -> tuple[Floats, np.ndarray]:
    width, height = sizes(outer).T
    inside = overlaps(inner, outer) / areas(inner)[:, None]
    drop = (inner[:, 1:2] - outer[:, 1]) / height
    sideways = np.abs(centres(inner)[:, :1] - centres(outer)[:, 0]) / width
    fits = (inside >= MIN_INSIDE) & ((drop <= MAX_DROP) | ~is_body)
    return 1 - inside + sideways + 3 * np.abs(drop), fits
