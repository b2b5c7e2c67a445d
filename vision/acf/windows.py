"""The window that slides over a pyramid, and the box that it stands for."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.acf.channels import CELL_PX, CHANNELS, MIRRORED, PAD_CELLS, Pyramid
from vision.arrays import Floats, Image, Indices
from vision.boxes import around, centres, sizes

# For each part: the window's height in cells, and the height of the part within it. The rest is context.
HEIGHTS_CELLS = ((16, 12.5), (10, 7.0), (8, 4.5))


def scale_for(part: int, height_px: float) -> float:
    """The scale at which a part of this height fills its window."""
    return HEIGHTS_CELLS[part][1] * CELL_PX / height_px


@dataclass(frozen=True)
class Window:
    """Its places are rows of a level's number, a row and a column."""

    part: int
    aspect: float  # of the part's box
    smallest_px: float  # the least height that is looked for

    @property
    def box_cells(self) -> Floats:
        return HEIGHTS_CELLS[self.part][1] * np.array([self.aspect, 1])

    @property
    def shape(self) -> tuple[int, int, int]:
        rows, height = HEIGHTS_CELLS[self.part]
        return rows, round(rows - height * (1 - self.aspect)), CHANNELS

    @property
    def feature_count(self) -> int:
        return int(np.prod(self.shape))

    def room(self, pyramid: Pyramid) -> dict[int, tuple[int, int]]:
        """How many rows and columns of places each level has, for the levels that it is used on."""
        room: dict[int, tuple[int, int]] = {}
        number = max(pyramid.number_at(scale_for(self.part, self.smallest_px)), 0)
        while True:
            columns, rows = (side + 2 * PAD_CELLS + 1 for side in pyramid.grid(number))
            if rows <= self.shape[0] or columns <= self.shape[1]:
                return room
            room[number] = rows - self.shape[0], columns - self.shape[1]
            number += 1

    def _cell_px(self, pyramid: Pyramid, numbers: Indices) -> Floats:
        grids = [pyramid.grid(number) for number in range(numbers.max(initial=0) + 1)]
        return (pyramid.size / grids)[numbers]

    @property
    def _to_centre(self) -> Floats:
        return np.array(self.shape[1::-1]) / 2 - PAD_CELLS

    def boxes(self, pyramid: Pyramid, places: Indices) -> Floats:
        cell_px = self._cell_px(pyramid, places[:, 0])
        return around((places[:, :0:-1] + self._to_centre) * cell_px, self.box_cells * cell_px)

    def nearest(self, pyramid: Pyramid, xyxy: Floats) -> Indices:
        """The place that best fits each box, among those that there are. The pyramid must have room."""
        room = self.room(pyramid)
        numbers = [pyramid.number_at(scale_for(self.part, height)) for height in sizes(xyxy)[:, 1]]
        levels = np.clip(np.array(numbers, int), min(room), max(room))
        cells = np.rint(centres(xyxy) / self._cell_px(pyramid, levels) - self._to_centre)[:, ::-1]
        last = np.reshape([room[number] for number in levels], (-1, 2)) - 1
        return np.column_stack([levels, np.clip(cells, 0, last)]).astype(int)

    def features(self, pyramid: Pyramid, places: Indices) -> Image:
        found = np.empty((len(places), *self.shape), np.uint8)
        for number in np.unique(places[:, 0]).tolist():
            here = places[:, 0] == number
            views = sliding_window_view(pyramid[number].cells, self.shape)
            found[here] = views[places[here, 1], places[here, 2], 0]
        return found.reshape(-1, self.feature_count)

    def mirrored(self, features: Image) -> Image:
        order = np.arange(self.feature_count).reshape(self.shape)[:, ::-1, MIRRORED]
        return features.take(order.ravel(), axis=1)


def shifts_between(windows_xyxy: Floats, true_xyxy: Floats) -> Floats:
    """How each window's box must move, in its heights, and grow, in logarithms."""
    size = sizes(windows_xyxy)
    moved = (centres(true_xyxy) - centres(windows_xyxy)) / size[:, 1:]
    return np.hstack([moved, np.log(sizes(true_xyxy) / size)])


def shifted(windows_xyxy: Floats, shifts: Floats) -> Floats:
    size, shifts = sizes(windows_xyxy), np.clip(shifts, -0.5, 0.5)
    return around(centres(windows_xyxy) + shifts[:, :2] * size[:, 1:], size * np.exp(shifts[:, 2:]))
