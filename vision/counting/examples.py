"""Labelled frames at the size at which a model sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import cv2
import numpy as np

from vision.arrays import Image, Size
from vision.counting.items import people_of, size_of
from vision.counting.seeing import working_size
from vision.images import read_image
from vision.kinds.items import Item
from vision.people import People

KEPT_BYTES = 2_000_000_000  # of decoded pictures; the rest are read again each time
T = TypeVar("T")


@dataclass
class _Room:
    left: int = KEPT_BYTES


@dataclass
class Example:
    item: Item
    scale: float = 1.0  # of the working size
    room: _Room = field(default_factory=_Room)
    _kept: Image | None = None

    @cached_property
    def size(self) -> Size:
        width, height = working_size(size_of(self.item))
        return round(width * self.scale), round(height * self.scale)

    @cached_property
    def people(self) -> People:
        return people_of(self.item).moved(np.divide(self.size, size_of(self.item)), np.zeros(2))

    def picture(self) -> Image:
        if self._kept is not None:
            return self._kept
        bgr = read_image(self.item.path)
        method = cv2.INTER_AREA if self.size[0] < bgr.shape[1] else cv2.INTER_LINEAR
        bgr = cv2.resize(bgr, self.size, interpolation=method)
        if self.room.left >= bgr.nbytes:
            self._kept, self.room.left = bgr, self.room.left - bgr.nbytes
        return bgr


def examples_of(items: Sequence[Item], scale: float = 1.0, kept_bytes: int = KEPT_BYTES) -> list[Example]:
    room = _Room(kept_bytes)
    return [Example(item, scale, room) for item in items]


def spread(things: Sequence[T], at_most: int) -> list[T]:
    """Evenly from the first to the last."""
    return [things[round(at)] for at in np.linspace(0, len(things) - 1, min(at_most, len(things)))]
