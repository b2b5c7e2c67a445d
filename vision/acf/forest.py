"""Boosted trees as arrays, run as a soft cascade over every place of a level."""

from typing import NamedTuple

import numpy as np
from numba import njit

from vision.arrays import Floats, Image, Indices


class Forest(NamedTuple):
    """Each tree is complete: node n leads to 2n + 1, or to 2n + 2 if its feature is over its threshold."""

    features: Indices  # trees x nodes, int32
    thresholds: Image  # trees x nodes, uint8
    leaves: Floats  # trees x (nodes + 1), float32
    floors: Floats  # a place is dropped when its score so far is under its tree's floor; float32


@njit(cache=True, nogil=True)
def _cascade(
    cells: Image, starts: Indices, offsets: Indices, features: Indices, thresholds: Image, leaves: Floats,
    floors: Floats,
) -> tuple[Indices, Floats]:  # fmt: skip
    # Tree by tree over the survivors, with no branch on their scores, which a processor could not predict.
    scores, left = np.zeros(len(starts), np.float32), len(starts)
    nodes = features.shape[1]
    depth = int(np.log2(nodes + 1.5))
    reach = np.empty(nodes, np.uint32)
    for tree in range(len(features)):
        for node in range(nodes):
            reach[node] = offsets[features[tree, node]]
        limits, values, floor, kept = thresholds[tree], leaves[tree], floors[tree], np.uint64(0)
        for index in range(left):
            start, at = starts[index], np.uint64(0)
            for _ in range(depth):
                at = at + at + np.uint64(1) + np.uint64(cells[start + reach[at]] > limits[at])
            score = scores[index] + values[at - np.uint64(nodes)]
            starts[kept], scores[kept] = start, score
            kept += np.uint64(score >= floor)
        left = int(np.int64(kept))
        if not left:
            break
    return starts[:left], scores[:left]


def scan(forest: Forest, cells: Image, shape: tuple[int, int, int]) -> tuple[Indices, Indices, Floats]:
    """The row, column and score of each window of this shape that passes the cascade."""
    height, width, depth = cells.shape

    def offsets(rows: int, columns: int) -> Indices:
        return (
            np.arange(rows, dtype=np.uint32)[:, None] * width + np.arange(columns, dtype=np.uint32)
        ) * depth

    starts = offsets(height - shape[0] + 1, width - shape[1] + 1)
    within = offsets(*shape[:2])[..., None] + np.arange(depth, dtype=np.uint32)
    passed, scores = _cascade(cells.ravel(), starts.ravel(), within.ravel(), *forest)
    rows, columns = np.divmod(passed.astype(int) // depth, width)
    return rows, columns, scores
