"""Scatters things that are not people over a crop.

In crowd photographs almost everything that stands out from the floor is a person. Without clutter, the
network counts bags, bins and signs.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.boxes import overlaps

MAX_THINGS = 24
SIDES_PX = (10, 90)


def add_clutter(
    crop: Image, people_xyxy: Floats, pictures: Sequence[Image], rng: np.random.Generator
) -> None:
    """Pastes ragged pieces of pictures with nobody in them, some on posts, where they hide no one."""
    for _ in range(rng.integers(MAX_THINGS + 1)):
        side = np.exp(rng.uniform(*np.log(SIDES_PX)))
        width, height = (side * np.exp(rng.uniform([-0.5, -0.2], [0.2, 0.4]))).astype(int).tolist()
        post = int(rng.uniform(1, 4) * height) if rng.random() < 0.3 else 0
        x, y = rng.integers(0, np.maximum(np.subtract(crop.shape[1::-1], (width, height)), 1)).tolist()
        floor = crop[y : y + height, x : x + width]
        hides = overlaps(np.array([[x, y, x + width, y + height + post]]), people_xyxy).any()
        if hides or floor.shape[:2] != (height, width):
            continue
        if post:
            top, foot = (x + width // 2, y + height // 2), (x + width // 2, y + height + post)
            cv2.line(crop, top, foot, [rng.uniform(0, 200)] * 3, max(1, width // 7), cv2.LINE_AA)
        thing = cv2.resize(_piece(pictures, rng), (width, height), interpolation=cv2.INTER_AREA)
        cover = _ragged_shape(width, height, rng)[..., None]
        floor[:] = thing * cover + floor * (1 - cover)


def _piece(pictures: Sequence[Image], rng: np.random.Generator) -> Image:
    picture = pictures[int(rng.integers(len(pictures)))]
    side = int(min(picture.shape[:2]) * rng.uniform(0.25, 0.7))
    y, x = rng.integers(0, np.subtract(picture.shape[:2], side))
    piece = np.rot90(picture[y : y + side, x : x + side], int(rng.integers(4)))
    return cv2.convertScaleAbs(np.ascontiguousarray(piece), alpha=np.exp(rng.uniform(-1.2, 0.7)))


def _ragged_shape(width: int, height: int, rng: np.random.Generator) -> Floats:
    corners = int(rng.integers(4, 12))
    angles = (np.arange(corners) + rng.random(corners)) * 2 * np.pi / corners
    outline = 0.5 + np.stack([np.cos(angles), np.sin(angles)], axis=1) * rng.uniform(0.32, 0.55, (corners, 1))
    shape = np.zeros((height, width), np.uint8)
    cv2.fillPoly(shape, [(outline * (width, height)).astype(np.int32)], 255, cv2.LINE_AA)
    return cv2.GaussianBlur(shape, (3, 3), 0.6) / 255
