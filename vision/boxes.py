"""Scored boxes of the three parts of a person, as xyxy pixels of the upright stored frame."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, Indices, Mask

PARTS = ("body", "head_shoulder", "head")
BODY, HEAD_SHOULDER, HEAD = range(3)
HEADS_TALL = 6.5  # a body's height in head boxes, seen from above as CCTV sees it


@dataclass(frozen=True)
class Boxes:
    xyxy: Floats
    score: Floats
    part: Indices

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, chosen: Mask | Indices | slice) -> "Boxes":
        return Boxes(self.xyxy[chosen], self.score[chosen], self.part[chosen])

    def of(self, part: int, min_score: float = 0.0) -> "Boxes":
        return self[(self.part == part) & (self.score >= min_score)]


def joined(a: Boxes, b: Boxes) -> Boxes:
    """The best first."""
    both = Boxes(np.vstack([a.xyxy, b.xyxy]), np.r_[a.score, b.score], np.r_[a.part, b.part])
    return both[np.argsort(-both.score, kind="stable")]


def centres(xyxy: Floats) -> Floats:
    return (xyxy[..., :2] + xyxy[..., 2:]) / 2


def sizes(xyxy: Floats) -> Floats:
    return xyxy[..., 2:] - xyxy[..., :2]


def areas(xyxy: Floats) -> Floats:
    return (xyxy[..., 2] - xyxy[..., 0]) * (xyxy[..., 3] - xyxy[..., 1])


def feet(xyxy: Floats) -> Floats:
    """The bottom centre, which is where a person stands."""
    return np.stack([(xyxy[..., 0] + xyxy[..., 2]) / 2, xyxy[..., 3]], axis=-1)


def head_heights(bodies_xyxy: Floats) -> Floats:
    # A box covers what is visible, so a squat one is part of a larger person, whose width tells more.
    width, height = sizes(bodies_xyxy).T
    return np.clip(width * 0.33, height / HEADS_TALL, height / 2.5)


def heads_of(part: int, xyxy: Floats) -> Floats:
    """Where the head is, in boxes of one part."""
    heads = centres(xyxy)
    if part == BODY:
        heads[:, 1] = xyxy[:, 1] + head_heights(xyxy) / 2
    elif part == HEAD_SHOULDER:  # the head fills about its upper half
        heads = heads - sizes(xyxy) * [0, 0.24]
    return heads


def around(centre_xy: Floats, size_wh: Floats) -> Floats:
    return np.concatenate([centre_xy - size_wh / 2, centre_xy + size_wh / 2], axis=-1)


def overlaps(a_xyxy: Floats, b_xyxy: Floats) -> Floats:
    """The area that each box of a shares with each box of b."""
    a, b = a_xyxy.T[:, :, None], b_xyxy.T.copy()[:, None]
    # An axis at a time, since NumPy is slow over a last dimension of two.
    width, height = (np.minimum(a[n + 2], b[n + 2]) - np.maximum(a[n], b[n]) for n in (0, 1))
    return np.maximum(width, 0) * np.maximum(height, 0)


def iou(a_xyxy: Floats, b_xyxy: Floats) -> Floats:
    shared = overlaps(a_xyxy, b_xyxy)
    return shared / np.maximum(areas(a_xyxy)[:, None] + areas(b_xyxy)[None] - shared, 1e-9)


def inside_any(points_xy: Floats, xyxy: Floats) -> Mask:
    points = points_xy[:, None]
    return np.asarray(np.any(np.all((points >= xyxy[:, :2]) & (points <= xyxy[:, 2:]), axis=2), axis=1))
