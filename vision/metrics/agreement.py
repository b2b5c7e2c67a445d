"""How far two labellings of one frame agree."""

import numpy as np
from scipy.spatial import KDTree

from vision.arrays import Floats, Mask
from vision.boxes import HEAD, areas, sizes
from vision.people import People, likely_parts

MIN_IOU = 0.5
MIN_REACH_PX = 8
CANDIDATES = 4


def agreement(first: People, second: People, first_is_answer: bool = False) -> float:
    """The share of all marks, from 0 to 1, that the other labelling has too: their F1 score.

    Each person is one mark, and each of their boxes another. An answer's ignored regions are left out,
    and so is a box of a part that the answer leaves unknown.
    """
    ignored = first.ignored_xyxy if first_is_answer else first.ignored_xyxy[:0]
    first, second = _outside(first, ignored), _outside(second, ignored)
    pairs = np.array(_pairs(first, second), int).reshape(-1, 2)
    a, b = first.parts_xyxy[pairs[:, 0]], second.parts_xyxy[pairs[:, 1]]
    marks = sum(len(people) + _known(people.parts_xyxy).sum() for people in (first, second))
    if first_is_answer:
        marks -= (_known(b) & ~_known(a)).sum()
    shared = np.maximum(np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2]), 0).prod(-1)
    agreed = len(pairs) + (shared >= MIN_IOU * (areas(a) + areas(b) - shared)).sum()
    return float(2 * agreed / marks) if marks else 1.0


def _pairs(first: People, second: People) -> list[tuple[int, int]]:
    """People whose heads lie within a head's height of each other, nearest first, each used once."""
    if not len(first) or not len(second):
        return []
    reach_first, reach_second = (sizes(likely_parts(people)[:, HEAD])[:, 1] for people in (first, second))
    ranks = np.arange(min(CANDIDATES, len(second))) + 1
    distance, nearest = KDTree(second.heads_xy).query(first.heads_xy, k=ranks)
    reach = np.maximum((reach_first[:, None] + reach_second[nearest]) / 2, MIN_REACH_PX)
    rows, columns = np.nonzero(distance <= reach)
    order = np.argsort(distance[rows, columns], kind="stable")
    partners: dict[int, int] = {}
    taken = set()
    for one, other in zip(rows[order].tolist(), nearest[rows, columns][order].tolist(), strict=True):
        if one not in partners and other not in taken:
            partners[one] = other
            taken.add(other)
    return list(partners.items())


def _known(parts_xyxy: Floats) -> Mask:
    return ~np.isnan(parts_xyxy[..., 0])


def _outside(people: People, regions_xyxy: Floats) -> People:
    heads = people.heads_xy[:, None]
    inside = np.any(np.all((heads >= regions_xyxy[:, :2]) & (heads <= regions_xyxy[:, 2:]), axis=2), axis=1)
    return People(people.heads_xy[~inside], people.parts_xyxy[~inside])
