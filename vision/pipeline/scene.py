"""What a user has drawn on a camera's picture, in shares of the frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Floats, Mask, Size
from vision.incidents.crowding import Capacity

Outline = Sequence[Sequence[float]]
MASK_SIDE = 1024


def _filled(outlines: Sequence[Outline]) -> Mask:
    mask = np.zeros((MASK_SIDE, MASK_SIDE), np.uint8)
    for outline in outlines:  # one by one, or overlapping outlines would cancel
        cv2.fillPoly(mask, [np.rint(np.array(outline) * (MASK_SIDE - 1)).astype(np.int32)], 1)
    return mask > 0


def _inside(mask: Mask, points_xy: Floats, size: Size) -> Mask:
    """Points past an edge of the frame, such as the feet of someone cut off, count as on that edge."""
    cells = np.clip(points_xy / size * MASK_SIDE, 0, MASK_SIDE - 1).astype(int)
    return mask[cells[..., 1], cells[..., 0]]


@dataclass(frozen=True)
class Scene:
    lines: Mapping[int, Sequence[float]] = field(default_factory=dict)
    zones: Mapping[int, Outline] = field(default_factory=dict)
    ignored: Sequence[Outline] = ()
    capacities: Mapping[int, Capacity] = field(default_factory=dict)  # of the zones that have one

    @cached_property
    def _zone_masks(self) -> dict[int, Mask]:
        return {zone: _filled([outline]) for zone, outline in self.zones.items()}

    @cached_property
    def _watched_mask(self) -> Mask:
        return ~_filled(self.ignored)

    def watches(self, points_xy: Floats, size: Size) -> Mask:
        """Which points are outside every ignored area."""
        if not self.ignored:
            return np.ones(points_xy.shape[:-1], bool)
        return _inside(self._watched_mask, points_xy, size)

    def zone_counts(self, feet_xy: Floats, weights: Floats, size: Size) -> dict[int, float]:
        return {
            zone: float(weights @ _inside(mask, feet_xy, size)) for zone, mask in self._zone_masks.items()
        }
