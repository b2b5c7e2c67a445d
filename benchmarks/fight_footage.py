"""Test footage made of real clips: joined, pasted small, shaken and relit."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Image, Size
from vision.fights.sighting import Box
from vision.video import Video

RATE = 10
SIZE = (640, 480)
SMALL_SHARE = 1 / 3  # of the wide view's width and height
LEAD_S = 2


def pictures(clip: Path, size: Size = SIZE, start_s: float = 0) -> Iterator[Image]:
    """At one rate, whatever the clip's own."""
    due = 0
    for frame in Video(clip).frames(start_s):
        while frame.t - start_s >= due / RATE - 1e-3:
            due += 1
            yield frame.bgr(size)


def joined(clips: Sequence[Path]) -> list[list[Image]]:
    """In the first one's shape."""
    width, height = Video(clips[0]).size
    return [list(pictures(clip, (SIZE[0], 2 * round(SIZE[0] * height / width / 2)))) for clip in clips]


def pasted(clips: Sequence[Path], view: Path, seed: int) -> tuple[list[Image], Box]:
    """The clips play in a ninth of the view, after its first LEAD_S."""
    random = np.random.default_rng(seed)
    width, height = (2 * round(side * SMALL_SHARE / 2) for side in SIZE)
    x, y = random.integers(SIZE[0] - width), random.integers(SIZE[1] - height)
    small = [picture for clip in clips for picture in pictures(clip, (width, height))]
    small = [small[0]] * (LEAD_S * RATE) + small
    wide = list(islice(pictures(view, start_s=int(random.integers(60))), len(small)))
    for background, picture in zip(wide, small, strict=True):
        background[y : y + height, x : x + width] = picture
    return wide, (x / SIZE[0], y / SIZE[1], (x + width) / SIZE[0], (y + height) / SIZE[1])


def shaken(clip: Path, seconds: int) -> Iterator[Image]:
    random = np.random.default_rng(0)
    for picture in islice(pictures(clip), seconds * RATE):
        motion = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), random.normal(0, 0.5), 1.08)
        motion[:, 2] = motion[:, 2] + random.normal(0, 6, 2)
        yield cv2.warpAffine(picture, motion, SIZE, borderMode=cv2.BORDER_REFLECT)


def relit(clip: Path, seconds: int) -> Iterator[Image]:
    """The light flickers for the first half, and then goes down and up each second."""
    random = np.random.default_rng(0)
    for number, picture in enumerate(islice(pictures(clip), seconds * RATE)):
        gain = random.uniform(0.5, 1.2) if number < seconds * RATE / 2 else (1, 0.4)[number // RATE % 2]
        yield cv2.convertScaleAbs(picture, alpha=gain)
