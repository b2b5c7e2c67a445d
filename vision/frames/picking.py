"""Picks the frames that would teach a model most: unlike each other, and where it is least sure."""

import numpy as np

from vision.arrays import Floats, Indices
from vision.boxes import BODY
from vision.counting.fusion import SURE_SCORE
from vision.counting.seeing import Seen
from vision.frames.likeness import TOLERANCE, Cells, Originals

BLOCK = 1000
LEAST_WEIGHT = 0.25  # of the frame that the model is surest about; the least sure one has 1 more


def doubt_in(seen: Seen) -> float:
    """About how many people the model cannot decide on: middling boxes, and heads without a sure box."""
    scores = seen.boxes.score[seen.boxes.part == BODY]
    disagreement = abs(float(seen.density.sum()) - int((scores >= SURE_SCORE).sum()))
    return float(((4 * scores * (1 - scores)) ** 2).sum()) + disagreement


def most_useful(candidates: Cells, doubts: Floats, cameras: Indices, held: Cells, count: int) -> list[int]:
    """Rows of `candidates`, best first. Fewer than `count` if the rest repeat what is held or picked.

    Each pick is the furthest from all that is held or picked, with distance weighted by rank in doubt.
    A camera weighs less with each pick, or the busiest would get them all.
    """
    points = candidates.astype(np.float32)
    weights = LEAST_WEIGHT + np.searchsorted(np.sort(doubts), doubts) / max(len(doubts), 1)
    nearest = np.full(len(points), np.float32(1e9))
    for start in range(0, len(held), BLOCK):
        nearest = np.minimum(nearest, _distances(points, held[start : start + BLOCK]))
    originals = Originals(np.vstack([held, candidates]), len(held))
    picked: list[int] = []
    turns = np.ones(len(points))
    while len(picked) < count and nearest.max(initial=0) > TOLERANCE:
        best = int(np.where(nearest > TOLERANCE, nearest * weights / turns, 0).argmax())
        if originals.match_or_add(len(held) + best) is None:
            picked.append(best)
            turns[cameras == cameras[best]] += 1
            nearest = np.minimum(nearest, _distances(points, candidates[best : best + 1]))
        nearest[best] = 0
    return picked


def _distances(points: Floats, cells: Cells) -> Floats:
    """From each point to the nearest row of `cells`."""
    others = cells.astype(np.float32)
    squares = (np.einsum("ij,ij->i", others, others) - 2 * (points @ others.T)).min(axis=1)
    return np.sqrt(np.maximum(squares + np.einsum("ij,ij->i", points, points), 0))
