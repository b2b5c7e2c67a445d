"""Turns the network's raw maps into a density map and boxes."""

import cv2
import numpy as np

from vision.arrays import Floats, Size
from vision.boxes import Boxes, areas, around, sizes
from vision.crowdnet.layout import DENSITY, SCORES, SHAPES, STRIDE, TYPICAL_SIZES_PX

SAME_BOX_IOU = 0.5
MAX_CANDIDATES = 3000


def decode_density(maps: Floats) -> Floats:
    return np.logaddexp(0, maps[DENSITY])


def decode_boxes(maps: Floats, size: Size, min_score: float) -> Boxes:
    """Boxes in pixels of a frame of this size, which the maps cover exactly. The best come first."""
    logits = maps[SCORES]
    # Only the cells above and below are rivals: people who walk side by side can be one cell apart.
    best_nearby = np.stack([cv2.dilate(layer, np.ones((3, 1), np.uint8)) for layer in logits])
    part, row, column = np.nonzero((logits >= best_nearby) & (logits >= np.log(min_score / (1 - min_score))))
    score = 1 / (1 + np.exp(-logits[part, row, column]))
    shape = maps[SHAPES].reshape(3, 4, *logits.shape[1:])[part, :, row, column]
    centre = (np.stack([column, row], axis=1) + 0.5 + shape[:, :2]) * STRIDE
    xyxy = around(centre, np.array(TYPICAL_SIZES_PX)[part] * np.exp(np.minimum(shape[:, 2:], 4)))
    scale = np.divide(size, logits.shape[:0:-1]) / STRIDE
    xyxy = np.clip(xyxy * np.tile(scale, 2), 0, np.tile(size, 2))
    boxes = Boxes(xyxy.astype(np.float32), score, part.astype(np.uint8))[areas(xyxy) > 0]
    if not len(boxes):
        return boxes
    xywh = np.hstack([boxes.xyxy[:, :2], sizes(boxes.xyxy)]).tolist()
    kept = cv2.dnn.NMSBoxesBatched(
        xywh, boxes.score.tolist(), boxes.part.tolist(), 0, SAME_BOX_IOU, top_k=MAX_CANDIDATES
    )
    return boxes[np.asarray(kept, int)]
