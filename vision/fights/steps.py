"""What moved from one sample to the next, with the camera's own motion and changes of light taken out."""

import math
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size

GREY_PIXELS = 352 * 288
COARSE_PIXELS = 112 * 84
MAX_STEP_S = 0.55  # over a longer step, optical flow loses whoever moves
CHANGED = 8  # grey levels; less may be noise
SHAKEN_SHARE = 0.6  # of the view's blocks; with this many changed, the camera may have moved
CUT_LIKENESS = 0.35  # pictures that correlate less than this show different things
JUMP = 3.0  # a step that changes this many times as much as those around it skips some footage


class Step(NamedTuple):
    before: Image  # as it would look in the light and from the place of `after`
    after: Image
    seconds: float
    flow: Floats  # coarse, in its own pixels, from `after` back to `before`
    change: Floats  # grey levels, on the same grid


def grey_size(size: Size, pixel_ratio: float) -> Size:
    """With square pixels, and the same area whatever the camera."""
    return _with_area(size[0] * pixel_ratio / size[1], GREY_PIXELS)


def step_between(before: Image, after: Image, seconds: float) -> Step | None:
    """None across a cut or a gap."""
    if not 0 < seconds <= MAX_STEP_S:
        return None
    size = _with_area(after.shape[1] / after.shape[0], COARSE_PIXELS)
    now, earlier = shrunk(after, size), shrunk(before, size)
    if _changed_share(earlier, now) > SHAKEN_SHARE:
        before = _steadied(_relit(before, earlier, now), after)
        earlier = shrunk(before, size)
        if cv2.matchTemplate(earlier, now, cv2.TM_CCOEFF_NORMED)[0, 0] < CUT_LIKENESS:
            return None
    change = cv2.absdiff(earlier, now)
    still = change.max() < CHANGED
    flow = np.zeros((*now.shape, 2), np.float32) if still else dense_flow(now, earlier, stride=4)
    return Step(before, after, seconds, flow, cv2.blur(change.astype(np.float32), (3, 3)))


def sound(steps: Sequence[Step | None]) -> list[Step]:
    """Without cuts, and without a jump in which the place stays and its people do not."""
    kept = [step for step in steps if step]
    changes = [cv2.mean(step.change)[0] for step in kept]
    if len(kept) > 2 and max(changes) > JUMP * sorted(changes)[-2] + 0.1:
        del kept[changes.index(max(changes))]
    return kept


def dense_flow(start: Image, end: Image, stride: int) -> Floats:
    return _flow_finder(threading.get_ident(), start.shape, stride).calc(start, end, None)  # type: ignore[call-overload]


def shrunk(picture: Image, size: Size) -> Image:
    """Halving and then interpolating looks like averaging areas, and is several times as fast."""
    while picture.shape[1] >= 1.9 * size[0] and picture.shape[0] >= 1.9 * size[1]:
        picture = cv2.pyrDown(picture)
    return cv2.resize(picture, size)


@lru_cache(maxsize=32)
def _flow_finder(_thread: int, _shape: tuple[int, ...], stride: int) -> cv2.DISOpticalFlow:
    """One keeps buffers of a picture's size, which no two threads may share."""
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    finder.setFinestScale(0)
    finder.setPatchStride(stride)
    finder.setGradientDescentIterations(8)
    return finder


def _with_area(aspect: float, pixels: int) -> Size:
    aspect = min(max(aspect, 1 / 6), 6)
    return 4 * round(math.sqrt(pixels * aspect) / 4), 4 * round(math.sqrt(pixels / aspect) / 4)


def _changed_share(earlier: Image, now: Image) -> float:
    blocks = cv2.dilate(cv2.absdiff(earlier, now), np.ones((11, 11), np.uint8))[5::11, 5::11]
    return float((blocks >= CHANGED).mean())


def _relit(before: Image, earlier: Image, now: Image) -> Image:
    (mean, spread), (new_mean, new_spread) = (
        [value.item() for value in cv2.meanStdDev(picture)] for picture in (earlier, now)
    )
    gain = (new_spread + 1) / (spread + 1)
    return cv2.addWeighted(before, gain, before, 0, new_mean - gain * mean)


def _steadied(before: Image, after: Image) -> Image:
    height, width = after.shape
    across, down = np.linspace(0.08, 0.92, 8) * width, np.linspace(0.08, 0.92, 6) * height
    points = np.dstack(np.meshgrid(across, down)).reshape(-1, 2).astype(np.float32)
    earlier, found, _ = cv2.calcOpticalFlowPyrLK(
        after,
        before,
        points,
        np.empty_like(points),
        winSize=(12, 12),
        maxLevel=3,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
    )
    kept = found.ravel() == 1
    if kept.sum() < 8:
        return before
    motion, agree = cv2.estimateAffinePartial2D(
        points[kept], earlier[kept], ransacReprojThreshold=1.0, maxIters=100
    )
    if (
        motion is None
        or agree.mean() < 0.2
        or np.abs(points @ motion[:, :2].T + motion[:, 2] - points).max() < 0.3
    ):
        return before
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(before, motion, (width, height), after.copy(), flags, cv2.BORDER_TRANSPARENT)
