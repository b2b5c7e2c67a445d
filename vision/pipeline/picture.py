"""A few measures of a picture as a whole, which tell a working camera from a faulty one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Image

SKETCH_SIZE = (48, 36)
NO_SKETCH = np.zeros((0, SKETCH_SIZE[0]), np.uint8)
CLOCK_BAND = 0.15
FLAT_STEP = 0.75  # grey levels between neighbours


class Picture(NamedTuple):
    """The last four compare it with the previous sample, and are NaN where there is none."""

    brightness: float
    detail: float  # the local contrast that a fifth of the picture exceeds, so that a clock adds nothing
    flat: float  # the share with no step between neighbours
    colour: float  # the mean distance between the highest and lowest channel
    change: float  # since the previous sample, in the small patch that changed most
    inner_change: float  # the same, away from the top and bottom, where a recorder writes its clock
    likeness: float  # the correlation of its structure with the previous sample's
    upheaval: float = (
        math.nan
    )  # the change that half of the picture exceeds, which runners alone do not cause


def measure(bgr: Image, greys: Sequence[Image]) -> tuple[Picture, Image]:
    """Takes a sample and the grey pictures of its trail. Also gives its sketch: the picture, very small."""
    small = _reduced(greys[-1])
    steps = np.maximum(np.abs(np.diff(small, axis=0))[:, 1:], np.abs(np.diff(small, axis=1))[1:]).ravel()
    blue, green, red = cv2.split(np.ascontiguousarray(bgr[::32, ::32]))
    colour = np.maximum(np.maximum(blue, green), red) - np.minimum(np.minimum(blue, green), red)
    contrasts = structure(small)
    change = inner_change = likeness = upheaval = math.nan
    if len(greys) > 1:
        rows = _halved(_halved(cv2.absdiff(greys[0], greys[-1]))).max(axis=1)
        band = int(CLOCK_BAND * len(rows))
        change, inner_change = rows.max(), rows[band:-band].max()
        before = _reduced(greys[0])
        likeness = float(correlation(structure(before), contrasts))
        upheaval = _exceeded(small - before, 0.5)
    figures = (small.mean(), _exceeded(contrasts, 0.2), (steps < FLAT_STEP).mean(), colour.mean())
    measures = np.array([*figures, change, inner_change, likeness, upheaval], np.float16)
    return Picture(*measures.tolist()), small.round().astype(np.uint8)


def structure(small: Floats) -> Floats:
    """What is left of a picture without its lighting."""
    light = np.log(small.astype(np.float32) + 16)
    return light - cv2.blur(light, (7, 7))


def correlation(one: Floats, other: Floats, axis: tuple[int, ...] | None = None) -> Floats:
    return (one * other).sum(axis) / np.sqrt((one * one).sum(axis) * (other * other).sum(axis) + 1e-9)


def _exceeded(values: Floats, share: float) -> float:
    place = int((1 - share) * values.size)
    return float(np.partition(np.abs(values).ravel(), place)[place])


def _reduced(grey: Image) -> Floats:
    columns, rows = SKETCH_SIZE
    return _halved(cv2.resize(_halved(grey), (2 * columns, 2 * rows)).astype(np.float32))


def _halved(grey: Image) -> Image:
    """OpenCV does this many times faster than any other reduction."""
    return cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
