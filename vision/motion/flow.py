"""Optical flow between one sample and the one before."""

import threading
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size

FLOW_PIXELS = 352 * 288
SAME_SCENE_CORRELATION = 0.6

_per_thread = threading.local()


def flow_size(size: Size) -> Size:
    shrink = (FLOW_PIXELS / (size[0] * size[1])) ** 0.5
    return max(32, round(size[0] * shrink / 16) * 16), max(32, round(size[1] * shrink / 16) * 16)


def _solver() -> cv2.DISOpticalFlow:
    if not hasattr(_per_thread, "solver"):
        _per_thread.solver = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        _per_thread.solver.setFinestScale(1)
    return _per_thread.solver  # type: ignore[no-any-return]


def travelled(greys: Sequence[Image]) -> Floats:
    """For each pixel of the last picture, how far it has come since the first, in pixels.

    The flow is chained through the pictures between, since a runner outruns a single step.
    """
    height, width = greys[0].shape
    here = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
    back = None
    for later, earlier in pairwise(reversed(greys)):
        step = _solver().calc(later, earlier, None)  # type: ignore[call-overload]
        if back is None:
            back = step
        else:
            back += cv2.remap(step, here + back, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    return -back


def is_cut(before: Image, after: Image) -> bool:
    """Whether two pictures show different scenes. A change of brightness alone is no cut."""
    small = [cv2.resize(grey, (22, 18), interpolation=cv2.INTER_AREA) for grey in (before, after)]
    return bool(cv2.matchTemplate(small[0], small[1], cv2.TM_CCOEFF_NORMED)[0, 0] < SAME_SCENE_CORRELATION)
