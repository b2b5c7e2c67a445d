"""What every counter and detector answers about a picture."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import Boxes
from vision.counting.fusion import Counted, share_out

MIN_SCORE = 0.05
CELL_PX = 8
SIZE_STEP = 32  # the sides of a working size are multiples of this
# Smaller pictures are enlarged, since far people in them are a cell or two tall. Larger ones are reduced.
MIN_PIXELS, MAX_PIXELS = 704 * 576, 1280 * 720
NO_BOXES = Boxes(np.zeros((0, 4), np.float32), np.zeros(0, np.float32), np.zeros(0, np.uint8))


class Seen(NamedTuple):
    density: Floats  # people in each CELL_PX square of the working picture
    boxes: Boxes  # the best first; a score is roughly the chance that its box is right
    people: Counted


class PeopleModel(Protocol):
    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        """Takes a picture at its working size, and answers in the pixels of the frame that it came from."""


@dataclass(frozen=True)
class Pair:
    """The count of one model, with the boxes of another."""

    counter: PeopleModel
    detector: PeopleModel

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        density, _, counted = self.counter.see(working_bgr, size, min_score)
        boxes = self.detector.see(working_bgr, size, min_score).boxes
        return Seen(density, boxes, share_out(counted.count, density, boxes, size))


def paired(counter: PeopleModel, detector: PeopleModel) -> PeopleModel:
    return counter if counter is detector else Pair(counter, detector)


def working_size(size: Size, pixel_ratio: float = 1.0) -> Size:
    """The size at which a model sees a frame: square pixels, within a range of areas."""
    width, height = size
    area = min(max(width * height, MIN_PIXELS), MAX_PIXELS)
    aspect = width * pixel_ratio / height
    columns, rows = (max(1, round((area * side) ** 0.5 / SIZE_STEP)) for side in (aspect, 1 / aspect))
    return columns * SIZE_STEP, rows * SIZE_STEP


def at_working_size(bgr: Image) -> Image:
    working = working_size((bgr.shape[1], bgr.shape[0]))
    method = cv2.INTER_AREA if working[0] < bgr.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(bgr, working, interpolation=method)


def see_still(model: PeopleModel, bgr: Image) -> Seen:
    return model.see(at_working_size(bgr), (bgr.shape[1], bgr.shape[0]))


def from_density(density: Floats, size: Size) -> Seen:
    """The answer of a counter that draws no boxes."""
    return Seen(density, NO_BOXES, share_out(float(density.sum()), density, NO_BOXES, size))
