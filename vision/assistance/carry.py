"""Carries one frame's people forward to a later frame, by optical flow."""

from collections.abc import Iterable
from itertools import pairwise

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.assistance.proposals import as_proposals, distances, pairs
from vision.boxes import BODY, HEAD, around, centres, iou, sizes
from vision.labels import Labels, to_people, without_proposals
from vision.motion.flow import medians, velocities
from vision.people import People, likely_parts

AGREE_IOU = 0.3
SLIPPED_IOU = 0.5  # under this, flow has slid off the person
DRIFTS_AFTER = 0.6  # body heights walked
SAME_VIEW = 0.4  # the correlation of two tiny pictures
# Shares of a body box. They keep to the head and torso, since legs swing and a box's edges are background.
FOLLOWED = np.array([[x, y] for x in (0.38, 0.5, 0.62) for y in (0.1, 0.25, 0.4)])


def _followed_boxes(people: People) -> Floats:
    """The body, or for someone with no body box, who may be hidden below the neck, what is known of them."""
    head = likely_parts(people)[:, HEAD]
    upper = around(centres(head) + sizes(head) * [0, 0.75], sizes(head) * [2, 3])
    return np.where(np.isnan(people.parts_xyxy[:, BODY]), upper, people.parts_xyxy[:, BODY])


def _shifts(people: People, greys: Iterable[Image], size: Size) -> Floats:
    """How far each person has moved. Someone who is lost for a step keeps the pace of the last."""
    boxes = _followed_boxes(people)
    points = boxes[:, None, :2] + sizes(boxes)[:, None] * FOLLOWED
    shift, step = np.zeros((2, len(people), 2))
    for before, after in pairwise(greys):
        # `velocities` follows points back in time, so it is shown the pictures backwards.
        flow = -velocities([after, before], 1, (points + shift[:, None]).reshape(-1, 2), size)
        seen = medians(flow.reshape(points.shape))
        step = np.where(np.isnan(seen), step, seen)
        shift += step
    return shift


def _snapped(people: People, shift: Floats, seen: People) -> People:
    """Draws people towards where the model sees them, as far as flow may have gone wrong.

    Someone who has hardly moved keeps the annotator's boxes, which are better than a model's.
    """
    overlap = iou(people.parts_xyxy[:, BODY], seen.parts_xyxy[:, BODY])
    by_head = 0.5 + distances(people, seen.heads_xy) / 2
    ours, theirs = pairs(np.where(np.isnan(overlap), by_head, (1 - overlap) / (1 - AGREE_IOU)))
    walked = np.linalg.norm(shift, axis=1) / sizes(likely_parts(people)[:, BODY])[:, 1]
    drift = np.minimum(walked[ours] / DRIFTS_AFTER, 1)
    pull = np.where(overlap[ours, theirs] < SLIPPED_IOU, 1, drift)[:, None, None]
    heads, parts = people.heads_xy.copy(), people.parts_xyxy.copy()
    step = (seen.heads_xy[theirs] - heads[ours])[:, None]
    found = seen.parts_xyxy[theirs]
    found = np.where(np.isnan(found), parts[ours] + np.tile(step, 2), found)
    # The size goes at most half way, since a model's is the less certain.
    target = around(centres(found), (sizes(found) + sizes(parts[ours])) / 2)
    parts[ours] += pull * (target - parts[ours])
    heads[ours] += (pull * step)[:, 0]
    return People(heads, parts)


def carry(earlier: Labels, greys: Iterable[Image], seen: Labels, size: Size, min_box_px: float) -> Labels:
    """Proposals for the last of the pictures, from the labels of the first and what a model has `seen`."""
    confirmed = without_proposals(earlier)["people"]
    carried: Labels = {"people": [], "ignored": earlier["ignored"], "nobody": False}
    if not confirmed:
        return carried
    people = to_people(earlier, 0)
    shift = _shifts(people, greys, size)
    people = People(people.heads_xy + shift, people.parts_xyxy + np.tile(shift, 2)[:, None])
    people = _snapped(people, shift, to_people(seen, 0, with_model=True))
    in_view = [0 <= x <= size[0] and 0 <= y <= size[1] for x, y in people.heads_xy.tolist()]
    proposals = as_proposals(people, size, min_box_px)["people"]
    for person, before, stays in zip(proposals, confirmed, in_view, strict=True):
        if stays:
            person.update(
                {"id": f"c{person['id']}", "track": before["track"], "occluded": before["occluded"]}
            )
            carried["people"].append(person)
    return carried


def is_same_view(first: Image, second: Image) -> bool:
    """Whether two grey pictures look like one camera's, with other people in it perhaps."""
    a, b = (cv2.resize(grey, (32, 24), interpolation=cv2.INTER_AREA) for grey in (first, second))
    return first.shape == second.shape and cv2.matchTemplate(a, b, cv2.TM_CCOEFF_NORMED).item() > SAME_VIEW
