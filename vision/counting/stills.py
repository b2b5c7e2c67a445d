"""Counts the people in one picture."""

from typing import Any

import numpy as np

from vision.arrays import Image
from vision.boxes import PARTS
from vision.counting.seeing import PeopleModel, see_still


def count_image(model: PeopleModel, bgr: Image) -> dict[str, Any]:
    _, boxes, people = seen = see_still(model, bgr)
    corners, scores = boxes.xyxy.astype(float).round(1).tolist(), boxes.score.astype(float).round(3).tolist()
    return {
        "count": round(people.count, 2),
        "heads": np.round(seen.heads_xy.astype(float), 1).tolist(),
        "boxes": [
            {"part": PARTS[part], "xyxy": xyxy, "score": score}
            for part, xyxy, score in zip(boxes.part.tolist(), corners, scores, strict=True)
        ],
    }
