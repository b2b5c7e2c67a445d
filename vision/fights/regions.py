"""Where to look: the places whose motion keeps changing. Walkers move as much as fighters, but steadily."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.fights.sighting import Box
from vision.fights.steps import Step

MAX_REGIONS = 3
MIN_AGITATION = 0.25  # coarse pixels a second, by which the velocity changes in a usual step
MIN_SHARE_OF_FIRST = 0.15
EDGE_SHARE = 0.35  # of a region's peak
MIN_SIDE = 20  # coarse pixels
SURE_CHANGE = 6  # grey levels; where less changed, flow is partly a guess


def agitated(steps: Sequence[Step]) -> list[Box]:
    """The most agitated first. Each is square, as far as the picture allows."""
    weights = [np.minimum(step.change, SURE_CHANGE) / (SURE_CHANGE * step.seconds) for step in steps]
    velocities = np.array([step.flow for step in steps]).view(np.complex64)[..., 0] * np.array(weights)
    # Roots favour what goes on all through the window over one large jolt.
    lasting = np.sqrt(np.abs(np.diff(velocities, axis=0))).mean(axis=0) ** 2
    agitation = cv2.GaussianBlur(lasting, (0, 0), 3)
    height, width = agitation.shape
    boxes: list[Box] = []
    floor = MIN_AGITATION
    while len(boxes) < MAX_REGIONS:
        _, peak, _, (x, y) = cv2.minMaxLoc(agitation)
        if peak < floor:
            break
        floor = max(floor, MIN_SHARE_OF_FIRST * peak)
        *_, (left, top, across, down) = cv2.floodFill(
            (agitation >= EDGE_SHARE * peak).astype(np.uint8),
            np.zeros((height + 2, width + 2), np.uint8),
            (x, y),
            [2],
        )
        side = max(1.2 * max(across, down), MIN_SIDE)
        box = _inside((left + across / 2) / width, (top + down / 2) / height, side / width, side / height)
        boxes.append(box)
        cut_out(agitation, widened(box, 1.3, 1.3))[:] = 0
    return boxes


def widened(box: Box, across: float, down: float) -> Box:
    x1, y1, x2, y2 = box
    return _inside((x1 + x2) / 2, (y1 + y2) / 2, across * (x2 - x1), down * (y2 - y1))


def cut_out(picture: Image | Floats, box: Box) -> Image:
    height, width = picture.shape[:2]
    return picture[
        round(box[1] * height) : round(box[3] * height), round(box[0] * width) : round(box[2] * width)
    ]


def _inside(x: float, y: float, width: float, height: float) -> Box:
    """A box about this middle, moved or cut to fit the picture."""
    width, height = min(width, 1.0), min(height, 1.0)
    left, top = min(max(x - width / 2, 0.0), 1 - width), min(max(y - height / 2, 0.0), 1 - height)
    return left, top, left + width, top + height
