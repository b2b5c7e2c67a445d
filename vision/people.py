"""The labelled people of one frame, and the body proportions that fill in what a label leaves out."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from vision.arrays import Floats, Mask
from vision.boxes import (
    BODY,
    HEAD,
    HEAD_SHOULDER,
    HEADS_TALL,
    around,
    centres,
    head_heights,
    heads_of,
    inside_any,
    sizes,
)

HEAD_ASPECT = 0.85
BODY_ASPECT = 0.4


def no_regions() -> Floats:
    return np.zeros((0, 4))


@dataclass(frozen=True)
class People:
    """One row a person. A part that is NaN is unknown, never background."""

    heads_xy: Floats  # N x 2
    parts_xyxy: Floats  # N x 3 x 4
    ignored_xyxy: Floats = field(default_factory=no_regions)  # nothing is known here
    unboxed_xyxy: Floats = field(
        default_factory=no_regions
    )  # head points hold here, but boxes may be missing
    everyone: bool = True  # False where people may be missing anywhere, so that there is no count

    def __len__(self) -> int:
        return len(self.heads_xy)

    @property
    def counted(self) -> Mask:
        """Nobody is counted in an ignored region, by a model or by the labels."""
        return ~inside_any(self.heads_xy, self.ignored_xyxy)

    @classmethod
    def from_points(cls, heads_xy: Floats) -> "People":
        heads_xy = np.asarray(heads_xy, float).reshape(-1, 2)
        return cls(heads_xy, np.full((len(heads_xy), 3, 4), np.nan))

    @classmethod
    def from_boxes(cls, part: int, xyxy: Floats) -> "People":
        """People known by one part each; a head point that is not a head box's centre is derived."""
        xyxy = np.asarray(xyxy, float).reshape(-1, 4)
        people = cls.from_points(heads_of(part, xyxy))
        people.parts_xyxy[:, part] = xyxy
        return people

    def moved(self, scale_xy: Floats, shift_xy: Floats) -> "People":
        """After x -> x * scale + shift. A negative scale mirrors."""

        def move(xyxy: Floats) -> Floats:
            return around(centres(xyxy) * scale_xy + shift_xy, sizes(xyxy) * np.abs(scale_xy))

        return People(
            self.heads_xy * scale_xy + shift_xy,
            move(self.parts_xyxy),
            move(self.ignored_xyxy),
            move(self.unboxed_xyxy),
            self.everyone,
        )


def with_bodies(people: People, bodies_xyxy: Floats) -> People:
    """Gives each body to the head nearest its top. A body with no head is left as an unboxed region."""
    head_height = head_heights(bodies_xyxy)
    expected = heads_of(BODY, bodies_xyxy)
    reach = np.stack([sizes(bodies_xyxy)[:, 0] / 2, head_height], axis=1)
    cost = (np.abs(people.heads_xy[:, None] - expected[None]) / reach[None]).max(axis=2, initial=0)
    person, body = linear_sum_assignment(np.minimum(cost, 1))
    near = cost[person, body] < 1
    parts = people.parts_xyxy.copy()
    parts[person[near], BODY] = bodies_xyxy[body[near]]
    headless = np.delete(bodies_xyxy, body[near], axis=0)
    return replace(people, parts_xyxy=parts, unboxed_xyxy=np.vstack([people.unboxed_xyxy, headless]))


def with_derived_parts(people: People) -> People:
    """Adds a head box to each upright body, then a head-shoulder box to each body that has a head box."""
    parts = people.parts_xyxy.copy()
    body = parts[:, BODY]
    width, height = sizes(body).T
    head_size = head_heights(body)[:, None] * [HEAD_ASPECT, 1]
    derive = np.isnan(parts[:, HEAD, 0]) & (height > 1.8 * width) & (body[:, 1] > 1)
    parts[derive, HEAD] = around(people.heads_xy, head_size)[derive]

    upper = _head_shoulders(parts[:, HEAD])
    upper[:, 0] = np.minimum(np.maximum(upper[:, 0], body[:, 0]), parts[:, HEAD, 0])
    upper[:, 2] = np.maximum(np.minimum(upper[:, 2], body[:, 2]), parts[:, HEAD, 2])
    derive = np.isnan(parts[:, HEAD_SHOULDER, 0]) & ~np.isnan(upper).any(axis=1)
    parts[derive, HEAD_SHOULDER] = upper[derive]
    return replace(people, parts_xyxy=parts)


def _head_shoulders(heads_xyxy: Floats) -> Floats:
    height = sizes(heads_xyxy)[:, 1:]
    return around(centres(heads_xyxy) + height * [0, 0.45], height * [2.1, 1.9])


def likely_parts(people: People) -> Floats:
    """N x 3 x 4: where each part of each person probably is, from whatever tells their size."""
    head_height = sizes(people.parts_xyxy[:, HEAD])[:, 1]
    head_height = np.where(np.isnan(head_height), head_heights(people.parts_xyxy[:, BODY]), head_height)
    unsized = np.isnan(head_height)
    if unsized.any():
        # Heads stand at least their own size apart, and in perspective people on one row are of one size.
        spacing, _ = KDTree(people.heads_xy).query(people.heads_xy, k=[2, 3, 4])
        guess = np.clip(0.6 * spacing.mean(axis=1), 5, 40)
        if not unsized.all():
            rows = people.heads_xy[~unsized, 1]
            order = np.argsort(rows)
            guess = np.interp(people.heads_xy[:, 1], rows[order], head_height[~unsized][order])
        head_height = np.where(unsized, guess, head_height)
    unit = head_height[:, None]
    head = around(people.heads_xy, unit * [HEAD_ASPECT, 1])
    body_centre = people.heads_xy + unit * [0, (HEADS_TALL - 1) / 2]
    body = around(body_centre, unit * [HEADS_TALL * BODY_ASPECT, HEADS_TALL])
    return np.stack([body, _head_shoulders(head), head], axis=1)
