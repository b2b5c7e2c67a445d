"""Joins a model's three kinds of box and its head points into people."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.arrays import Floats, Indices, Size
from vision.boxes import BODY, HEAD, HEAD_SHOULDER, Boxes, heads_of, sizes
from vision.counting.fusion import CROWD_PEOPLE, NO_BODY, SURE_SCORE, Counted
from vision.labels import PARTS, Labels, clean, is_small
from vision.people import People, likely_parts, with_derived_parts

PART_SCORE = 0.15  # enough for a box to be a part of someone who is known to be there


def pairs(cost: Floats) -> tuple[Indices, Indices]:
    """The cheapest one-to-one match of rows to columns, without the pairs that cost 1 or more."""
    rows, columns = linear_sum_assignment(np.minimum(np.nan_to_num(cost, nan=1), 1))
    kept = cost[rows, columns] < 1
    return rows[kept], columns[kept]


def distances(people: People, heads_xy: Floats) -> Floats:
    """From each person's head to each point, where 1 is too far for the point to be their head."""
    reach = sizes(likely_parts(people)[:, HEAD])[:, None] * 1.1
    return (np.abs(people.heads_xy[:, None] - heads_xy[None]) / reach).max(axis=2, initial=0)


def _followed_by(people: People, more: People) -> People:
    return People(
        np.vstack([people.heads_xy, more.heads_xy]), np.vstack([people.parts_xyxy, more.parts_xyxy])
    )


def _add_part(people: People, part: int, found: Boxes) -> People:
    """Gives each box to the person whom it fits. A sure box that is near nobody is a new person."""
    heads = heads_of(part, found.xyxy)
    apart = distances(people, heads)
    ratio = sizes(found.xyxy)[None, :, 1] / sizes(likely_parts(people)[:, part])[:, None, 1]
    misfit = np.maximum(apart, np.abs(np.log2(ratio)))
    person, box = pairs(np.where(misfit < 1, (misfit + 1 - found.score) / 2, 1))
    people.parts_xyxy[person, part] = found.xyxy[box]
    if part == HEAD:
        people.heads_xy[person] = heads[box]
    new = (found.score >= SURE_SCORE) & (apart.min(axis=0, initial=1) > 0.5)
    new[box] = False
    return _followed_by(people, People.from_boxes(part, found.xyxy[new]))


def merge(boxes: Boxes) -> People:
    """Everyone who has a sure box of any part. Those with a sure body come first, in the boxes' order."""
    people = People.from_boxes(BODY, boxes.of(BODY, SURE_SCORE).xyxy)
    for part in (HEAD, HEAD_SHOULDER):
        people = _add_part(people, part, boxes.of(part, PART_SCORE))
    return people


def join(boxes: Boxes, counted: Counted) -> People:
    """From left to right, which is the order in which they are then checked."""
    people, bodies = merge(boxes), len(boxes.of(BODY, SURE_SCORE))
    # In a crowd the density map finds people whom no box does. In a sparse view it finds posts and signs.
    if counted.count >= CROWD_PEOPLE[1] or bodies < counted.count / 2:
        points = counted.heads_xy[counted.bodies == NO_BODY]
        spare = np.delete(points, pairs(distances(people, points))[1], axis=0)
        people = _followed_by(people, People.from_points(spare))
    order = np.argsort(people.heads_xy[: max(round(counted.count), bodies), 0])
    return with_derived_parts(People(people.heads_xy[order], people.parts_xyxy[order]))


def as_proposals(people: People, size: Size, min_box_px: float) -> Labels:
    """Labels that a model alone proposed. Boxes under the limit give way to a head point."""
    boxes = np.clip(people.parts_xyxy, 0, np.tile(size, 2)).round(1)
    boxes[~(sizes(boxes) >= 1).all(axis=2)] = np.nan
    points = np.clip(people.heads_xy, 0, size).round(1).tolist()
    proposed = []
    for number, (parts, point) in enumerate(zip(boxes.tolist(), points, strict=True)):
        kept: dict[str, list[float]] = {
            part: box
            for part, box in zip(PARTS, parts, strict=True)
            if not np.isnan(box[0]) and not is_small(box, min_box_px)
        }
        proposed.append({"id": f"m{number}", **kept, "point": None if "head" in kept else point})
    return clean({"people": proposed}, size, origin="model")
