"""Picks the frames to analyse, on a fixed grid of time."""

import math
from collections.abc import Iterable, Iterator

from vision.video import Frame

SAMPLES_PER_S = 5
MAX_FLOW_STEP_S = 0.55  # over a longer step, optical flow loses whoever is walking
# A resumed run reads from this much earlier, so that it finds the same previous sample.
LEAD_IN_S = 1.0


def samples(frames: Iterable[Frame], start_s: float) -> Iterator[list[Frame]]:
    """The first frame of each grid step, at the end of a list of the frames to run optical flow through.

    Those are the previous sample and the frame halfway, as far as they exist.
    """
    trail: list[Frame] = []
    last_step = -1
    for frame in frames:
        step = math.floor(frame.t * SAMPLES_PER_S + 1e-3)
        if step > last_step:
            if trail and frame.t - trail[0].t > MAX_FLOW_STEP_S:
                trail = []
            if frame.t >= start_s - 1e-6:
                yield [*trail, frame]
            trail, last_step = [frame], step
        elif len(trail) == 1 and frame.t - trail[0].t >= 0.38 / SAMPLES_PER_S:
            trail.append(frame)
