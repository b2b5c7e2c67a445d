"""The costly stage: decode once, and run the network and optical flow on each sample."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import cv2
import numpy as np

from vision.arrays import Floats
from vision.counting.stills import see
from vision.crowdnet.runtime import CrowdModel, working_size
from vision.motion import people_flow
from vision.motion.flow import flow_size, is_cut, travelled
from vision.pipeline.percepts import HEAT_STEP, Percept
from vision.pipeline.sampling import LEAD_IN_S, SAMPLES_PER_S, samples
from vision.tracking.tracker import WEAK_SCORE
from vision.video import Frame, Video

MAX_THREADS = 4  # one decoder cannot feed more


def perceive(video: Video, model: CrowdModel, start_s: float = 0.0) -> Iterator[Percept]:
    """Percepts in order of time. Starting at a whole second gives the same ones as a run from the start."""
    # Whole samples side by side use the cores better than one sample spread over them.
    cv2.setNumThreads(1)
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    pending: deque[Future[Percept]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for trail in samples(video.frames(max(start_s - LEAD_IN_S, 0)), start_s):
            pending.append(pool.submit(_perceive, trail, video, model))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _velocity_field(trail: list[Frame], video: Video) -> Floats | None:
    size = flow_size(working_size(video.size, video.pixel_ratio))
    greys = [frame.grey(size) for frame in trail]
    if len(trail) < 2 or is_cut(greys[0], greys[-1]):
        return None
    scale_x, scale_y = np.divide(video.size, size) / (trail[-1].t - trail[0].t)
    return cv2.transform(travelled(greys), np.diag([scale_x, scale_y]))


def _perceive(trail: list[Frame], video: Video, model: CrowdModel) -> Percept:
    frame, size = trail[-1], video.size
    density, boxes, people = see(model, frame.bgr(working_size(size, video.pixel_ratio)), size, WEAK_SCORE)
    found = _velocity_field(trail, video)
    field = np.zeros((1, 1, 2), np.float32) if found is None else found
    heat = 4 * cv2.resize(density, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return Percept(
        t=frame.t,
        interval_s=1 / min(SAMPLES_PER_S, video.rate),
        size=size,
        pixel_ratio=video.pixel_ratio,
        boxes=boxes,
        box_velocities=people_flow.of_boxes(field, boxes.xyxy, size).round(),
        people=people,
        head_velocities=people_flow.at_points(field, people.heads_xy, size).round(),
        heat=((heat / HEAT_STEP).round() * HEAT_STEP).astype(np.float16).astype(np.float32),
        drift_xy=people_flow.of_background(field, density),
        has_flow=found is not None,
    )
