"""Between head points and density maps, both ways."""

import cv2
import numpy as np

from vision.arrays import Floats, Mask, Size
from vision.boxes import areas

BLUR_CELLS = 0.8
SPACING_SHARE = 0.3


def density_map(heads_xy: Floats, size: Size, grid: Size, blur_cells: Floats | float = BLUR_CELLS) -> Floats:
    """People per cell of a grid laid over the frame. It sums to the number of heads inside the frame."""
    seen = ((heads_xy >= 0) & (heads_xy <= size)).all(axis=1)
    inside, blur = (
        heads_xy[seen] * np.divide(grid, size),
        np.broadcast_to(blur_cells, len(heads_xy))[seen, None],
    )
    columns, rows = (
        np.exp(-0.5 * ((np.arange(cells) + 0.5 - inside[:, [axis]]) / blur) ** 2).astype(np.float32)
        for axis, cells in enumerate(grid)
    )
    rows, columns = rows / rows.sum(axis=1, keepdims=True), columns / columns.sum(axis=1, keepdims=True)
    return rows.T @ columns


def adaptive_sigmas(heads_xy: Floats) -> Floats:
    """Each head's blur in pixels, from its three nearest heads. It may be 0 or infinite, so bound it."""
    from scipy.spatial import KDTree

    nearest = list(range(2, min(max(len(heads_xy), 2), 4) + 1))
    return np.asarray(SPACING_SHARE * KDTree(heads_xy).query(heads_xy, k=nearest)[0].mean(axis=1))


def cells_outside(regions_xyxy: Floats, grid: Size, cell_px: int) -> Mask:
    mask = np.ones(grid[::-1], np.uint8)
    cells = np.floor(regions_xyxy / cell_px)
    in_view = (cells[:, 2:] >= 0).all(axis=1) & (cells[:, :2] < grid).all(axis=1)
    for x1, y1, x2, y2 in cells[in_view & (areas(regions_xyxy) > 0)].astype(int).tolist():
        cv2.rectangle(mask, (x1, y1), (x2, y2), 0, -1)
    return mask > 0


def grid_of(cells: Floats) -> Size:
    return cells.shape[1], cells.shape[0]


def head_points(density: Floats, size: Size, count: int) -> Floats:
    """The map's highest peaks. Each head found is taken off the map, to show any that it hid."""
    heads = np.zeros((0, 2))
    left = density.astype(np.float32)
    near = np.arange(-1, 2)
    while len(heads) < count:
        highest = left.max()
        row, column = np.nonzero(
            (left >= cv2.dilate(left, np.ones((3, 3)))) & (left >= highest - abs(highest) / 2)
        )
        best = np.argsort(-left[row, column], kind="stable")[: count - len(heads)]
        row, column = row[best], column[best]
        patch = np.pad(np.maximum(left, 1e-9), 1)[
            row[:, None, None] + 1 + near[:, None], column[:, None, None] + 1 + near
        ]
        offset = (
            np.stack([patch.sum(axis=1) @ near, patch.sum(axis=2) @ near], axis=1)
            / patch.sum(axis=(1, 2))[:, None]
        )
        found = (np.stack([column, row], axis=1) + 0.5 + offset) * np.divide(size, grid_of(density))
        heads = np.vstack([heads, found])
        left = left - density_map(found, size, grid_of(density))
    return heads
