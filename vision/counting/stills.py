"""Counts the people in one picture."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import PARTS, Boxes
from vision.counting.fusion import Counted, fuse
from vision.crowdnet.decode import decode_boxes, decode_density
from vision.crowdnet.runtime import CrowdModel, working_size

MIN_SCORE = 0.05


class Seen(NamedTuple):
    density: Floats
    boxes: Boxes
    people: Counted


def see(model: CrowdModel, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
    """Takes a picture at its working size, and answers in the pixels of the frame that it was made from."""
    maps = model.maps(working_bgr)
    density, boxes = decode_density(maps), decode_boxes(maps, size, min_score)
    return Seen(density, boxes, fuse(density, boxes, size))


def see_still(model: CrowdModel, bgr: Image) -> Seen:
    size = bgr.shape[1], bgr.shape[0]
    working = working_size(size)
    method = cv2.INTER_AREA if working[0] < size[0] else cv2.INTER_LINEAR
    return see(model, cv2.resize(bgr, working, interpolation=method), size)


def count_image(model: CrowdModel, bgr: Image) -> dict[str, Any]:
    _, boxes, people = see_still(model, bgr)
    corners, scores = boxes.xyxy.astype(float).round(1).tolist(), boxes.score.astype(float).round(3).tolist()
    return {
        "count": round(people.count, 2),
        "heads": np.round(people.heads_xy[: round(people.count)].astype(float), 1).tolist(),
        "boxes": [
            {"part": PARTS[part], "xyxy": xyxy, "score": score}
            for part, xyxy, score in zip(boxes.part.tolist(), corners, scores, strict=True)
        ],
    }
