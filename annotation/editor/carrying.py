"""Carries the people of the frame that someone had before into the one that they have now."""

import math
from collections.abc import Iterator
from itertools import takewhile

import cv2

from annotation import tasks
from annotation.editor.prelabelling import refuse_help
from annotation.history import read
from annotation.models import Detections, Frame, Task
from vision.arrays import Image
from vision.assistance.carry import carry, is_same_view
from vision.errors import BadInput
from vision.images import MIN_SIDE_PX, read_image
from vision.labels import Labels, no_labels, without_proposals

MAX_GAP_S = 15  # Over a longer one, most people have left or crossed paths.
STEP_S = 0.07
LOOK_BACK = 3


def carried_into(task: Task) -> Labels:
    refuse_help(task.frame.dataset)
    frame, last = task.frame, _grey_of(task.frame)
    reason = "There is no previous frame to carry people from."
    for earlier, labels in _previous(task):
        if not is_same_view(first := _grey_of(earlier), last):
            reason = "The previous frame shows another view, so its people cannot be carried forward."
            continue
        if not (without_proposals(labels)["people"] or labels["ignored"]):
            raise BadInput("The previous frame has no labels to carry forward.")
        seen = Detections.objects.filter(frame=frame).values_list("people", flat=True).first() or no_labels()
        pictures = _pictures(earlier, frame, first, last)
        return carry(labels, pictures, seen, frame.size, frame.dataset.min_box_px)
    raise BadInput(reason)


def picture_of(frame: Frame) -> Image:
    """Its errors do not name the file, which would tell an annotator which frame this is."""
    if min(frame.size) < MIN_SIDE_PX:
        raise BadInput(f"The frame has a side under {MIN_SIDE_PX} px, which is too small to look at.")
    try:
        with frame.image.open("rb") as file:
            return read_image(file)
    except (FileNotFoundError, BadInput):
        raise BadInput("The frame's image is missing from the storage, or damaged.") from None


def _grey_of(frame: Frame) -> Image:
    return cv2.cvtColor(picture_of(frame), cv2.COLOR_BGR2GRAY)


def _previous(task: Task) -> Iterator[tuple[Frame, Labels]]:
    """The frames to carry from, the best first.

    An annotator's are their own, since the dataset's previous frame may hold a gold answer. Hidden tests come
    from elsewhere in the dataset, so the last few are ranked by how shortly before this one they were taken.
    """
    own = [task]
    while len(own) <= LOOK_BACK and (before := tasks.neighbour(own[-1], later=False)):
        own.append(before)
    for before in sorted(own[1:], key=lambda one: _gap_s(one.frame, task.frame)):
        yield before.frame, tasks.labels_of(before)
    if tasks.sees_frame(task):
        earlier = Frame.objects.filter(dataset=task.dataset_id, place__lt=task.frame.place)
        if frame := earlier.order_by("place").last():
            yield frame, read(frame, frame.revision)


def _gap_s(earlier: Frame, frame: Frame) -> float:
    """Infinite unless a short stretch of one recording leads from the first to the second."""
    gap_s = (frame.source_s or 0) - (earlier.source_s or 0)
    joined = frame.recording_id and frame.recording_id == earlier.recording_id and 0 < gap_s <= MAX_GAP_S
    return gap_s if joined else math.inf


def _pictures(earlier: Frame, frame: Frame, first: Image, last: Image) -> Iterator[Image]:
    """With the video between the two where there is any, since flow can follow only short steps."""
    yield first
    start_s, end_s = earlier.source_s or 0, frame.source_s or 0
    if frame.recording and math.isfinite(_gap_s(earlier, frame)):
        shown_s = start_s
        for between in takewhile(lambda one: one.t < end_s - STEP_S, frame.recording.open().frames(start_s)):
            if between.t >= shown_s + STEP_S:
                shown_s = between.t
                yield between.grey(frame.size)
    yield last
