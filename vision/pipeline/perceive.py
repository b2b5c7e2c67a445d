"""The costly stage: decode once, and run the network and optical flow on each sample."""

import math
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.boxes import BODY
from vision.counting.fusion import NO_BODY
from vision.counting.seeing import PeopleModel, Seen, working_size
from vision.fights import watching
from vision.fights.sighting import Sighting
from vision.fights.steps import grey_size
from vision.kinds.roles import Role
from vision.motion import flow
from vision.pipeline.models import Models
from vision.pipeline.percepts import HEAT_STEP, Percept
from vision.pipeline.picture import NO_SKETCH, measure
from vision.pipeline.sampling import LEAD_IN_S, SAMPLES_PER_S, samples
from vision.threads import MAX_THREADS
from vision.tracking.tracker import WEAK_SCORE
from vision.video import Frame, Video

Pending = tuple[Future[Percept], Future[Sighting] | None]


def perceive(video: Video, models: Models, start_s: float = 0.0) -> Iterator[Percept]:
    """Percepts in order of time. Starting at a whole second gives the same ones as a run from the start."""
    # Whole samples side by side use the cores better than one sample spread over them.
    cv2.setNumThreads(1)
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    people, fights = models.people(), models.load(Role.FIGHTS)
    first_s = start_s - watching.LEAD_IN_S if fights else start_s
    fights_size = grey_size(video.size, video.pixel_ratio)
    pending: deque[Pending] = deque()
    with ThreadPoolExecutor(threads) as pool:
        watch = fights and fights.watch(pool)
        for trail in samples(video.frames(max(first_s - LEAD_IN_S, 0)), first_s):
            frame = trail[-1]
            sighting = watch and watch.see(frame.t, frame.grey(fights_size))
            if frame.t >= start_s - 1e-6:
                pending.append((pool.submit(_perceive, trail, video, people), sighting))
            if len(pending) > 2 * threads:
                yield _whole(*pending.popleft())
        while pending:
            yield _whole(*pending.popleft())


def _whole(percept: Future[Percept], sighting: Future[Sighting] | None) -> Percept:
    if sighting is None:
        return percept.result()
    confidence, where = sighting.result()
    return replace(percept.result(), fight=tuple(round(float(value), 4) for value in (confidence, *where)))


def _perceive(trail: list[Frame], video: Video, model: PeopleModel) -> Percept:
    frame, working = trail[-1], working_size(video.size, video.pixel_ratio)
    bgr, greys = frame.bgr(working), [one.grey((working[0] // 2, working[1] // 2)) for one in trail]
    seen = model.see(bgr, video.size, WEAK_SCORE)
    box_velocities, people_velocities, drift_xy = _motion(trail, greys, seen)
    picture, sketch = measure(bgr, greys)
    new_second = len(trail) == 1 or math.floor(trail[0].t + 1e-4) < math.floor(frame.t + 1e-4)
    heat = 4 * cv2.resize(seen.density, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return Percept(
        t=frame.t,
        interval_s=1 / min(SAMPLES_PER_S, video.rate),
        size=video.size,
        pixel_ratio=video.pixel_ratio,
        boxes=seen.boxes,
        box_velocities=box_velocities,
        people=seen.people,
        people_velocities=people_velocities,
        heat=((heat / HEAT_STEP).round() * HEAT_STEP).astype(np.float16).astype(np.float32),
        drift_xy=(float(drift_xy[0]), float(drift_xy[1])),
        picture=picture,
        sketch=sketch if new_second else NO_SKETCH,
    )


def _motion(trail: list[Frame], greys: list[Image], seen: Seen) -> tuple[Floats, Floats, Floats]:
    """The velocities of the body boxes, of the people and of the background."""
    size, people = trail[-1].size, seen.people
    bodies, unboxed = seen.boxes.part == BODY, people.bodies == NO_BODY
    torso_xy, head_xy = flow.torso_points(seen.boxes.xyxy[bodies]), people.heads_xy[unboxed]
    # The middle of the frame keeps the list from being empty, which OpenCV refuses.
    points_xy = np.vstack([torso_xy, head_xy, flow.background_points(seen.density, size), np.divide(size, 2)])
    moved = flow.velocities(greys, trail[-1].t - trail[0].t, points_xy, size)[:-1]
    torsos, heads, background = np.split(moved, [len(torso_xy), len(torso_xy) + len(head_xy)])
    of_boxes = np.full((len(seen.boxes), 2), np.nan, np.float32)
    of_boxes[bodies] = flow.medians(torsos.reshape(-1, len(flow.TORSO_POINTS), 2))
    of_people = np.empty((len(unboxed), 2), np.float32)
    of_people[unboxed], of_people[~unboxed] = heads, of_boxes[people.bodies[~unboxed]]
    return of_boxes.round(), of_people.round(), np.nan_to_num(flow.medians(background[None])[0])
