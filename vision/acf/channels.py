"""A picture's channels, pooled into cells, at every scale."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numba import njit

from vision.arrays import Floats, Image

CELL_PX = 4
ORIENTATIONS = 6
CHANNELS = 11  # L, U, V, gradient magnitude, the orientations, texture
MIRRORED = [0, 1, 2, 3, 4, 9, 8, 7, 6, 5, 10]  # the channel that each becomes in a mirror
LEVELS_AN_OCTAVE = 8
PAD_CELLS = 2  # so that a window's margin may hang over the picture's edge
FAINT_GRADIENT = 7.0  # in grey levels; contrast well under this is not normalised up
# A gradient channel's mean grows as this power of the reduction (Dollár's 0.11, halved as roots are stored).
SCALE_POWER = 0.055


class Level(NamedTuple):
    cells: Image  # rows x columns x CHANNELS, padded
    cell_px: Floats  # a cell's width and height in the picture


@njit(cache=True, nogil=True, fastmath=True)
def _pooled_gradients(grey: Floats) -> Floats:
    """Magnitude, orientations and texture of a picture that has a border of one pixel."""
    height, width = grey.shape[0] - 2, grey.shape[1] - 2
    pooled = np.empty((height // CELL_PX, width // CELL_PX, ORIENTATIONS + 2), np.float32)
    sums = np.zeros((ORIENTATIONS + 2, width), np.float32)
    across, down, length = np.empty((3, width), np.float32)
    for y in range(height):
        above, here, below, lengths, texture = grey[y], grey[y + 1], grey[y + 2], sums[0], sums[-1]
        for x in range(width):
            across[x], down[x] = here[x + 2] - here[x], below[x + 1] - above[x + 1]
        for x in range(width):
            length[x] = np.sqrt(across[x] * across[x] + down[x] * down[x])
            lengths[x] += length[x]
        for x in range(width):
            around = here[x] + here[x + 2] + above[x + 1] + below[x + 1]
            texture[x] += abs(around - np.float32(4) * here[x + 1])
        for turn in range(ORIENTATIONS):
            # Twice the sine of the angle to a bin reaches 1 at the next bin, so it shares a gradient
            # between the two nearest with no arctangent.
            angle, binned = np.pi * turn / ORIENTATIONS, sums[1 + turn]
            sine, cosine = np.float32(2 * np.sin(angle)), np.float32(2 * np.cos(angle))
            for x in range(width):
                binned[x] += max(length[x] - abs(across[x] * sine - down[x] * cosine), np.float32(0))
        if y % CELL_PX == CELL_PX - 1:
            for channel in range(len(sums)):
                row = sums[channel]
                for column in range(width // CELL_PX):
                    x = column * CELL_PX
                    pooled[y // CELL_PX, column, channel] = row[x] + row[x + 1] + row[x + 2] + row[x + 3]
            sums[:] = 0
    return pooled


def resized(image: Image, size: tuple[int, int]) -> Image:
    # OpenCV's area filter is slow at uneven ratios, and halving first does as well.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return cv2.resize(image, size)


def channels(bgr: Image, grey: Image, columns: int, rows: int) -> Image:
    grey = resized(grey, (columns * CELL_PX, rows * CELL_PX))
    pooled = _pooled_gradients(cv2.copyMakeBorder(grey, 1, 1, 1, 1, cv2.BORDER_REPLICATE).astype(np.float32))
    contrast = cv2.GaussianBlur(pooled[..., 0], (3, 3), 0) + FAINT_GRADIENT * CELL_PX**2
    gradients = cv2.convertScaleAbs(np.sqrt(pooled / contrast[..., None]), alpha=170)
    luv = cv2.cvtColor(resized(bgr, (columns, rows)), cv2.COLOR_BGR2Luv)
    # Real colours fill a small part of the range of U and V, which the trees read in coarse steps.
    stretched = cv2.transform(luv, np.array([[1, 0, 0, 0], [0, 3, 0, -160], [0, 0, 3, -280]], np.float32))
    return np.dstack([stretched, gradients])


@cache
def _power_law(levels_down: int) -> Image:
    gains = np.ones(CHANNELS)
    gains[3:] = 2 ** (SCALE_POWER * levels_down / LEVELS_AN_OCTAVE)
    return np.minimum(np.arange(256)[None, :, None] * gains + 0.5, 255).astype(np.uint8)


class Pyramid:
    """Channels are computed once an octave and resampled for the levels between, each when needed."""

    def __init__(self, bgr: Image, top_scale: float) -> None:
        self._bgr, self._grey = bgr, cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        self.size = np.array([bgr.shape[1], bgr.shape[0]])
        self.top_scale = top_scale
        self._computed: dict[int, Image] = {}
        self._levels: dict[int, Level] = {}

    def grid(self, number: int) -> tuple[int, int]:
        """A level's columns and rows, before padding."""
        scale = self.top_scale * 2 ** (-number / LEVELS_AN_OCTAVE)
        columns, rows = (max(round(side * scale / CELL_PX), 1) for side in self.size.tolist())
        return columns, rows

    def number_at(self, scale: float) -> int:
        return round(LEVELS_AN_OCTAVE * float(np.log2(self.top_scale / scale)))

    def __getitem__(self, number: int) -> Level:
        if number not in self._levels:
            octave = (number + 2) // LEVELS_AN_OCTAVE * LEVELS_AN_OCTAVE
            if octave not in self._computed:
                self._computed[octave] = channels(self._bgr, self._grey, *self.grid(octave))
            grid = self.grid(number)
            cells = cv2.LUT(cv2.resize(self._computed[octave], grid), _power_law(number - octave))
            cells = cv2.copyMakeBorder(
                cells, PAD_CELLS, PAD_CELLS, PAD_CELLS, PAD_CELLS, cv2.BORDER_REPLICATE
            )
            self._levels[number] = Level(cv2.GaussianBlur(cells, (3, 3), 0), self.size / grid)
        return self._levels[number]
