"""Sets what a model saw in one frame against its labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from vision.arrays import Floats, Mask
from vision.boxes import HEAD, PARTS, Boxes, areas, inside_any, iou, overlaps, sizes
from vision.counting.fusion import SURE_SCORE
from vision.counting.seeing import Seen
from vision.metrics.detection import Matched, match
from vision.metrics.points import matched_points
from vision.people import People, likely_parts

MIN_REACH_PX = 8.0  # a head point is right within a head's height of the true one, and always within this
LOOSE_IOU = 0.2  # with the likely place of a part that nobody boxed


@dataclass(frozen=True)
class Judged:
    count: float
    true_count: int
    boxes: dict[int, Matched]
    heads: tuple[int, int] | None  # how many were found, and how many of those are right


def judge(seen: Seen, truth: People, parts: list[int]) -> Judged:
    likely, known = likely_parts(truth), truth.counted
    watched = ~inside_any(seen.people.heads_xy, truth.ignored_xyxy)
    boxes = {}
    for part in parts:
        found, true_xyxy = seen.boxes.of(part), truth.parts_xyxy[:, part]
        missing = np.isnan(true_xyxy[:, 0])
        excused = _excused(found, truth.ignored_xyxy, likely[missing, part])
        boxes[part] = match(found, true_xyxy[~missing], excused)
    if not seen.located:
        # Such a counter was trained on the count outside the ignored regions.
        return Judged(seen.people.count, int(known.sum()), boxes, None)
    heads_xy = seen.heads_xy[~inside_any(seen.heads_xy, truth.ignored_xyxy)]
    reach = np.maximum(sizes(likely[known, HEAD])[:, 1], MIN_REACH_PX)
    right = matched_points(heads_xy, truth.heads_xy[known], reach)
    return Judged(float(seen.people.weights[watched].sum()), int(known.sum()), boxes, (len(heads_xy), right))


def _excused(found: Boxes, ignored_xyxy: Floats, unboxed_xyxy: Floats) -> Mask:
    ignored = overlaps(found.xyxy, ignored_xyxy).max(axis=1, initial=0) >= areas(found.xyxy) / 2
    return ignored | (iou(found.xyxy, unboxed_xyxy).max(axis=1, initial=0) >= LOOSE_IOU)


def overlay(seen: Seen, truth: People, size: tuple[int, int]) -> dict[str, Any]:
    """What the gallery draws on a frame, in its pixels."""

    def rounded(values: Floats) -> list[Any]:
        return list(values[~np.isnan(values).any(axis=1)].astype(float).round(1).tolist())

    return {
        "size": list(size),
        "ignored": rounded(truth.ignored_xyxy),
        "true": {
            "heads": rounded(truth.heads_xy),
            "boxes": {name: rounded(truth.parts_xyxy[:, part]) for part, name in enumerate(PARTS)},
        },
        "found": {
            "heads": rounded(seen.heads_xy),
            "boxes": {name: rounded(seen.boxes.of(part, SURE_SCORE).xyxy) for part, name in enumerate(PARTS)},
        },
    }
