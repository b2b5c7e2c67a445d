from collections.abc import Iterable

import numpy as np

from vision.arrays import Floats
from vision.boxes import Boxes, iou


def average_precision(frames: Iterable[tuple[Boxes, Floats, Floats]], min_iou: float = 0.5) -> float:
    """The area under the precision-recall envelope, as in Pascal VOC from 2010.

    Each frame gives its found boxes, its true boxes, and true boxes that count neither for nor against.
    """
    scores, hits, total = [], [], 0
    for found, true_xyxy, ignored_xyxy in frames:
        found = found[np.argsort(-found.score, kind="stable")]
        total += len(true_xyxy)
        overlap = iou(found.xyxy, true_xyxy)
        excused = iou(found.xyxy, ignored_xyxy).max(axis=1, initial=0) >= min_iou
        for score, row, is_excused in zip(found.score, overlap, excused, strict=True):
            hit = row.max(initial=0) >= min_iou
            if hit:
                overlap[:, row.argmax()] = 0
            if hit or not is_excused:
                scores.append(score)
                hits.append(hit)
    ranked = np.array(hits, bool)[np.argsort(np.negative(scores), kind="stable")]
    precision = np.cumsum(ranked) / np.arange(1, len(ranked) + 1)
    envelope = np.maximum.accumulate(precision[::-1])[::-1]
    return float(envelope[ranked].sum() / max(total, 1))
