"""Finds everything that may be a head. A miss shows a face, and a false find costs little."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import BODY, HEAD_SHOULDER, Boxes, around, centres, head_heights, heads_of, sizes
from vision.counting.density import grid_of
from vision.counting.seeing import SIZE_STEP, PeopleModel, working_size

SURE_SCORE = 0.3
MIN_PEAK_PEOPLE = 0.05  # in the three cells by three around a peak of the density map
MARGIN = 1.4
PADDING = 0.012  # of the picture's height on each side, since a small head is placed no better than a large
USUAL_HEAD_CELLS = 2.5
# Networks miss people close to the camera, so they also see the picture smaller: each scale's least score.
SCALES = {1.0: 0.06, 0.45: 0.15, 0.2: 0.3}
LARGE_PX, LARGE_SCORE = 36, 0.15  # a false find this large would hide whole people, and so the evidence
MIN_REDUCED_PX = 14  # a head that is smaller in a reduced picture is left to the larger one


def find_heads(models: Sequence[PeopleModel], bgr: Image) -> Floats:
    """Regions to hide, as xyxy: all that any of the models finds, so a weak one takes nothing away."""
    size = bgr.shape[1], bgr.shape[0]
    regions = []
    for scale, min_score in SCALES.items():
        width, height = (max(round(side * scale / SIZE_STEP), 2) * SIZE_STEP for side in working_size(size))
        method = cv2.INTER_AREA if bgr.shape[1] > 1.5 * width else cv2.INTER_LINEAR
        bgr = cv2.resize(bgr, (width, height), interpolation=method)
        for model in models:
            seen = model.see(bgr, size, min_score)
            boxes = seen.boxes
            heads = _boxed_heads(boxes)
            heights_px = sizes(heads)[:, 1] * height / size[1]
            if scale == 1:
                regions.append(heads[(heights_px < LARGE_PX) | (boxes.score >= LARGE_SCORE)])
                if seen.located:
                    regions.append(_peaks(seen.density, size, heads[boxes.score >= SURE_SCORE]))
            else:
                regions.append(heads[heights_px >= MIN_REDUCED_PX])
    found = np.vstack(regions)
    return around(centres(found), sizes(found) * MARGIN + 2 * PADDING * size[1])


def _boxed_heads(boxes: Boxes) -> Floats:
    heads = boxes.xyxy.copy()
    for part in (BODY, HEAD_SHOULDER):
        xyxy = boxes.xyxy[boxes.part == part]
        side = head_heights(xyxy) if part == BODY else sizes(xyxy)[:, 1] / 1.9
        heads[boxes.part == part] = around(heads_of(part, xyxy), np.stack([side, side], axis=1))
    return heads


def _peaks(density: Floats, size: Size, sure_xyxy: Floats) -> Floats:
    """A peak has no size, so it takes that of the nearest head that is sure."""
    people = cv2.boxFilter(density, -1, (3, 3), normalize=False)
    row, column = np.nonzero((density >= cv2.dilate(density, np.ones((3, 3)))) & (people >= MIN_PEAK_PEOPLE))
    cell = np.divide(size, grid_of(density))
    peaks = (np.stack([column, row], axis=1) + 0.5) * cell
    side = np.full(len(peaks), USUAL_HEAD_CELLS * cell.max())
    if len(sure_xyxy):
        nearest = np.abs(peaks[:, None] - centres(sure_xyxy)[None]).sum(axis=2).argmin(axis=1)
        side = np.maximum(sizes(sure_xyxy)[nearest, 1], 1.5 * cell.max())
    return around(peaks, np.stack([side, side], axis=1))
