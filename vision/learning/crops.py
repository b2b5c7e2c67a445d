"""Random crops, worsened in the ways that real cameras worsen a picture."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.people import People

PADDING_BGR = (114, 114, 114)


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def cut(
    image: Image, people: People, scale: float, side: int, rng: np.random.Generator, near_someone: float = 0.3
) -> tuple[Image, Floats, Floats]:
    """A square of the enlarged picture, perhaps mirrored, and the scale and shift that take labels to it."""
    size = np.array(image.shape[1::-1])
    stretch = np.exp(rng.uniform(-0.1, 0.1) * np.array([1, -1]))
    window = np.minimum(np.rint(side / (scale * stretch)), size).astype(int)
    centre = rng.uniform(0, size)
    if len(people) and rng.random() < near_someone:
        centre = rng.choice(people.heads_xy) + rng.uniform([-0.4, -0.1], [0.4, 0.4]) * window
    corner = np.clip(np.rint(centre - window / 2), 0, size - window).astype(int)
    (x, y), (width, height) = corner, window
    shown = np.clip(np.rint(window * scale * stretch), 1, side).astype(int)
    method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
    crop = np.full((side, side, 3), PADDING_BGR, np.uint8)
    crop[: shown[1], : shown[0]] = cv2.resize(
        image[y : y + height, x : x + width], shown, interpolation=method
    )
    scale_xy = shown / window
    shift_xy = -corner * scale_xy
    if rng.random() < 0.5:
        return cv2.flip(crop, 1), scale_xy * [-1, 1], shift_xy * [-1, 1] + [side, 0]
    return crop, scale_xy, shift_xy


def relight(crop: Image, rng: np.random.Generator) -> Image:
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.25))
    levels = levels * rng.uniform(0.7, 1.2) * rng.uniform(0.92, 1.08, 3) + rng.uniform(-0.05, 0.08)
    return cv2.LUT(crop, np.clip(levels * 255, 0, 255).astype(np.uint8)[:, None])


def worsen(crop: Image, rng: np.random.Generator, coarsest: float) -> Image:
    crop = relight(crop, rng)
    if rng.random() < 0.2:
        crop = cv2.transform(crop, rng.permutation(np.eye(3)))  # so that no colour means "person"
    if rng.random() < 0.15:
        crop = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.3:
        shrink = rng.uniform(coarsest, 1)
        small = cv2.resize(crop, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        if rng.random() < 0.3:
            noise = rng.standard_normal(small.shape, np.float32) * rng.uniform(2, 8)
            small = np.clip(small + noise, 0, 255).astype(np.uint8)
        _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))])
        crop = cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), crop.shape[1::-1])
    return crop
