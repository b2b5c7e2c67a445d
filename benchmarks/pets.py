"""PETS 2009 S2.L1 and its true boxes."""

from typing import NamedTuple

import numpy as np

from benchmarks.product import DATA
from vision.arrays import Floats

CLIP = DATA / "pets2009" / "s2l1.mp4"


class Truth(NamedTuple):
    scored_xyxy: Floats
    unscored_xyxy: Floats  # people in counts, but left out of box scores


def truths() -> list[Truth]:
    """One for each frame."""
    rows = np.loadtxt(CLIP.parent / "gt" / "gt.txt", delimiter=",")
    numbers, scored = rows[:, 0].astype(int), rows[:, 6] == 1
    xyxy = np.hstack([rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]) - 1  # MOT counts pixels from 1
    frames = (numbers == number for number in range(1, numbers.max() + 1))
    return [Truth(xyxy[here & scored], xyxy[here & ~scored]) for here in frames]
