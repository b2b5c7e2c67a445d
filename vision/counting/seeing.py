"""What every counter and detector answers about a picture."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import PARTS, Boxes, joined
from vision.counting.fusion import NO_BODY, Counted, share_out

MIN_SCORE = 0.05
CELL_PX = 8
SIZE_STEP = 32  # the sides of a working size are multiples of this
# Smaller pictures are enlarged, since far people in them are a cell or two tall. Larger ones are reduced.
MIN_PIXELS, MAX_PIXELS = 704 * 576, 1280 * 720
NO_BOXES = Boxes(np.zeros((0, 4), np.float32), np.zeros(0, np.float32), np.zeros(0, np.uint8))


class Seen(NamedTuple):
    density: Floats  # people in each CELL_PX square of the working picture, or one cell if it cannot tell
    boxes: Boxes  # the best first; a score is roughly the chance that its box is right
    people: Counted

    @property
    def located(self) -> bool:
        return self.density.size > 1

    @property
    def heads_xy(self) -> Floats:
        """As many as it counts, if it can tell where they are."""
        return self.people.heads_xy[: round(self.people.count) if self.located else 0]


class PeopleModel(Protocol):
    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the parts that it has learned to box."""

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        """Takes a picture at its working size, and answers in the pixels of the frame that it came from."""


@dataclass(frozen=True)
class Pair:
    """The count of one model, with the boxes of another, as far as that has learned the parts."""

    counter: PeopleModel
    detector: PeopleModel

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(name for name in PARTS if name in self.detector.parts + self.counter.parts)

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        counted, detected = (one.see(working_bgr, size, min_score) for one in (self.counter, self.detector))
        density = counted.density if counted.located else detected.density
        others = counted.boxes[
            ~np.isin(counted.boxes.part, [PARTS.index(name) for name in self.detector.parts])
        ]
        return with_count(counted.people.count, density, joined(detected.boxes, others), size)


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


def with_count(count: float, density: Floats, boxes: Boxes, size: Size) -> Seen:
    """A count that is already known, placed on the sure bodies and then on the peaks of a density map."""
    density = density + np.float32(1e-9)
    density *= count / density.sum()
    return Seen(density, boxes, share_out(count, density, boxes, size))


def count_alone(count: float, size: Size) -> Seen:
    """The answer of a regressor, which cannot tell where anyone is."""
    whole, middle = np.array([count], np.float32), np.array([size], np.float32) / 2
    return Seen(whole[None], NO_BOXES, Counted(middle, whole, np.array([NO_BODY], np.int32)))
