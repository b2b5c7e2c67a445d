"""Blurs regions of pictures, and keeps them blurred over neighbouring frames."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.arrays import Floats, Image, Size
from vision.boxes import sizes
from vision.counting.seeing import PeopleModel
from vision.privacy.heads import find_heads
from vision.threads import in_threads

HOLD_S = 0.3
SAMPLES_ACROSS = 6  # at most, of a region with its margin; a face needs twice as many to be recognised
MASK_STEP_PX = 4

# For each square of MASK_STEP_PX: 0 to leave it, or n to average the picture there over 2**n pixels.
Mask = NDArray[np.uint8]
Timed = tuple[float, Image]


def blurred(pictures: Iterable[Timed], models: Sequence[PeopleModel]) -> Iterator[Timed]:
    return ((t, blur(bgr, mask)) for t, bgr, mask in masked(pictures, models))


def masked(pictures: Iterable[Timed], models: Sequence[PeopleModel]) -> Iterator[tuple[float, Image, Mask]]:
    """Each picture, with what was found in it or within HOLD_S before or after it."""
    waiting: deque[Timed] = deque()
    masks: deque[tuple[float, Mask]] = deque()

    def release() -> tuple[float, Image, Mask]:
        t, bgr = waiting.popleft()
        while masks[0][0] < t - HOLD_S:
            masks.popleft()
        return t, bgr, np.maximum.reduce([mask for _, mask in masks])

    def find(picture: Timed) -> tuple[float, Image, Mask]:
        t, bgr = picture
        return t, bgr, mask_of(find_heads(models, bgr), (bgr.shape[1], bgr.shape[0]))

    for t, bgr, found in in_threads(find, pictures):
        while waiting and t > waiting[0][0] + HOLD_S:
            yield release()
        waiting.append((t, bgr))
        masks.append((t, found))
    while waiting:
        yield release()


def mask_of(regions_xyxy: Floats, size: Size) -> Mask:
    mask = np.zeros([-(-side // MASK_STEP_PX) for side in size[::-1]], np.uint8)
    strengths = np.ceil(np.log2(np.maximum(sizes(regions_xyxy).max(axis=1) / SAMPLES_ACROSS, 4))).astype(int)
    squares = np.maximum(np.rint(regions_xyxy / MASK_STEP_PX), 0).astype(int)
    for strength, (x1, y1, x2, y2) in sorted(zip(strengths.tolist(), squares.tolist(), strict=True)):
        mask[y1:y2, x1:x2] = strength
    return mask


def in_pixels(mask: Mask, size: Size) -> Mask:
    grown = cv2.resize(mask, None, fx=MASK_STEP_PX, fy=MASK_STEP_PX, interpolation=cv2.INTER_NEAREST)
    return np.ascontiguousarray(grown[: size[1], : size[0]])


def blur(bgr: Image, mask: Mask) -> Image:
    """Shrinking throws the detail away, where a Gaussian blur only weakens it and can be partly undone."""
    size = bgr.shape[1], bgr.shape[0]
    result, small, strengths = bgr.copy(), bgr, in_pixels(mask, size)
    for strength in range(1, int(mask.max()) + 1):
        half = -(-small.shape[1] // 2), -(-small.shape[0] // 2)
        small = cv2.resize(small, half, interpolation=cv2.INTER_AREA)
        if (mask == strength).any():
            cv2.copyTo(cv2.resize(small, size), (strengths == strength).view(np.uint8), result)
    return result
