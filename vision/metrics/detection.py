from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Mask
from vision.boxes import Boxes, iou


class Matched(NamedTuple):
    """The found boxes of one frame that count for or against."""

    scores: Floats
    hits: Mask
    true_count: int


def match(found: Boxes, true_xyxy: Floats, excused: Mask, min_iou: float = 0.5) -> Matched:
    """The best boxes choose first. An excused box that hits nothing is not held against the model."""
    order = np.argsort(-found.score, kind="stable")
    overlap, hits = iou(found.xyxy[order], true_xyxy), np.zeros(len(found), bool)
    for row in np.flatnonzero(overlap.max(axis=1, initial=0) >= min_iou):
        if overlap[row].max() >= min_iou:
            overlap[:, overlap[row].argmax()], hits[row] = 0, True
    counted = hits | ~excused[order]
    return Matched(found.score[order][counted], hits[counted], len(true_xyxy))


def precision_recall(frames: Iterable[Matched]) -> tuple[Floats, Floats]:
    """The envelope of precision, and the recall, at each hit."""
    scores, hits, totals = zip(*frames, strict=True)
    ranked = np.concatenate(hits)[np.argsort(-np.concatenate(scores), kind="stable")]
    precision = np.cumsum(ranked) / np.arange(1, len(ranked) + 1)
    envelope = np.maximum.accumulate(precision[::-1])[::-1][ranked]
    return envelope, np.arange(1, len(envelope) + 1) / max(sum(totals), 1)


def area_under(precision: Floats, recall: Floats) -> float:
    """Average precision, as in Pascal VOC from 2010."""
    return float(precision @ np.diff(recall, prepend=0))


def average_precision(frames: Iterable[tuple[Boxes, Floats, Floats]], min_iou: float = 0.5) -> float:
    """Each frame gives its found boxes, its true boxes, and true boxes that count neither for nor against."""
    matched = (
        match(found, true_xyxy, iou(found.xyxy, ignored_xyxy).max(axis=1, initial=0) >= min_iou, min_iou)
        for found, true_xyxy, ignored_xyxy in frames
    )
    return area_under(*precision_recall(matched))
