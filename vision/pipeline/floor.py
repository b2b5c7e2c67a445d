"""Where the people of a percept stand, and how fast they move over the floor."""

from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Mask
from vision.boxes import centres, feet, sizes
from vision.counting.fusion import NO_BODY
from vision.pipeline.percepts import Percept
from vision.pipeline.perspective import Perspective
from vision.pipeline.scene import Scene

EDGE = 0.015  # a box within this share of the frame's top or bottom is cut off
# A step towards a camera that looks down at 30 degrees is this much longer than it seems.
FORESHORTENING = 1.7
TOP_SPEED = 8.0  # body heights a second; nobody sprints this fast, so the flow was wrong
WIDTHS_TALL = 2.2  # a box that is squatter than this is a person cut off, or seen from overhead


class Standing(NamedTuple):
    heads_xy: Floats
    weights: Floats
    feet_xy: Floats
    heights_px: Floats
    boxed: Mask
    velocities: Floats  # pixels a second; NaN where unknown
    speeds: Floats  # body heights a second; NaN where unknown

    def only(self, chosen: Mask) -> "Standing":
        return Standing(*(values[chosen] for values in self))


def on_the_floor(percept: Percept, scene: Scene, perspective: Perspective, step_s: float) -> Standing:
    """The people outside the ignored areas. The perspective learns from those who have a box."""
    people, ratio, frame_height = percept.people, percept.pixel_ratio, percept.size[1]
    boxed = people.bodies != NO_BODY
    xyxy = percept.boxes.xyxy[people.bodies[boxed]]
    middles = people.heads_xy.copy()
    middles[boxed] = centres(xyxy)
    watched = scene.watches(middles, percept.size)

    rows = people.heads_xy[:, 1] / frame_height
    own = (sizes(xyxy) * [WIDTHS_TALL * ratio, 1]).max(axis=1, initial=1) / frame_height
    whole = watched[boxed] & (xyxy[:, 1] > EDGE * frame_height) & (xyxy[:, 3] < (1 - EDGE) * frame_height)
    hidden = _hidden(xyxy, people.heads_xy)
    perspective.learn(rows[boxed][whole & ~hidden], own[whole & ~hidden], step_s)
    heights = perspective.heights(rows)
    # A small box is more often part of a person than a small person.
    heights[boxed] = np.maximum(own, np.where(hidden, 1, 0.75) * heights[boxed])

    feet_xy = people.heads_xy + heights[:, None] * [0, 0.9 * frame_height]
    feet_xy[np.flatnonzero(boxed)[~hidden]] = feet(xyxy[~hidden])
    # The background moves when the camera shakes, but also when a train passes people who stand still.
    either = np.stack([percept.people_velocities, percept.people_velocities - percept.drift_xy])
    across, away = either[..., 0] * ratio, either[..., 1] * FORESHORTENING
    speeds = np.hypot(across, away).min(axis=0) / (heights * frame_height)
    speeds[speeds > TOP_SPEED] = np.nan
    standing = (people.heads_xy, people.weights, feet_xy, heights * frame_height, boxed)
    return Standing(*standing, percept.people_velocities, speeds).only(watched)


def _hidden(xyxy: Floats, heads_xy: Floats) -> Mask:
    """The boxes that end behind someone nearer, and so do not reach the floor."""
    (width, height), (x, y) = sizes(xyxy).T[..., None], heads_xy.T
    across, down = np.abs(x - centres(xyxy)[:, :1]) / width, (y - xyxy[:, 1:2]) / np.maximum(height, 1)
    return ((across < 0.7) & (down > 0.3) & (down < 1.15)).any(axis=1)
