"""Carries the people of the frame that someone had before into the one that they have now."""

from collections.abc import Iterator
from itertools import takewhile

import cv2

from annotation import tasks
from annotation.history import read
from annotation.models import Detections, Frame, Task
from vision.arrays import Image
from vision.assistance.carry import carry, is_same_view
from vision.errors import BadInput
from vision.images import read_image
from vision.labels import Labels, no_labels, without_proposals

MAX_GAP_S = 15  # Over a longer one, most people have left or crossed paths.
STEP_S = 0.07


def carried_into(task: Task) -> Labels:
    frame = task.frame
    earlier, labels = _previous(task)
    if not (without_proposals(labels)["people"] or labels["ignored"]):
        raise BadInput("The previous frame has no labels to carry forward.")
    first, last = grey_of(earlier), grey_of(frame)
    if not is_same_view(first, last):
        raise BadInput("The previous frame shows another view, so its people cannot be carried forward.")
    seen = Detections.objects.filter(frame=frame).values_list("people", flat=True).first() or no_labels()
    return carry(labels, _pictures(earlier, frame, first, last), seen, frame.size, frame.dataset.min_box_px)


def picture_of(frame: Frame) -> Image:
    try:
        with frame.image.open("rb") as file:
            return read_image(file)
    except (FileNotFoundError, BadInput):
        raise BadInput("The frame's image is missing from the storage, or damaged.") from None


def grey_of(frame: Frame) -> Image:
    return cv2.cvtColor(picture_of(frame), cv2.COLOR_BGR2GRAY)


def _previous(task: Task) -> tuple[Frame, Labels]:
    # An annotator's source is their own work, since the dataset's previous frame may hold a gold answer.
    if before := tasks.neighbour(task, later=False):
        return before.frame, tasks.labels_of(before)
    if tasks.sees_frame(task):
        earlier = Frame.objects.filter(dataset=task.dataset_id, place__lt=task.frame.place)
        if frame := earlier.order_by("place").last():
            return frame, read(frame, frame.revision)
    raise BadInput("There is no previous frame to carry people from.")


def _pictures(earlier: Frame, frame: Frame, first: Image, last: Image) -> Iterator[Image]:
    """With the video between the two where there is any, since flow can follow only short steps."""
    yield first
    start_s, end_s = earlier.source_s or 0, frame.source_s or 0
    if frame.recording and frame.recording_id == earlier.recording_id and 0 < end_s - start_s <= MAX_GAP_S:
        shown_s = start_s
        for between in takewhile(lambda one: one.t < end_s - STEP_S, frame.recording.open().frames(start_s)):
            if between.t >= shown_s + STEP_S:
                shown_s = between.t
                yield between.grey(frame.size)
    yield last
