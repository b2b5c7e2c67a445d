"""The demo's datasets: one labelled with the simulator's own truth, and one that waits to be labelled."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

import numpy as np
from django.db import transaction

from annotation.creating import create_frames
from annotation.datasets.images import checksum_of, store_image
from annotation.editor.prelabelling import request_prelabels
from annotation.models import Dataset, Frame
from footage.models import Recording
from footage.names import name_key
from vision.arrays import Image
from vision.boxes import sizes
from vision.frames.fitting import encode
from vision.labels import MIN_BOX_PX, PARTS, Labels, clean, is_small
from vision.people import People
from vision.simulation.crowd import random_frame
from vision.simulation.demo import RATE, SEED, demo_truth

LABELLED = "Simulated crowds"
WAITING = "Simulated hall, to label"
SPLITS = [Frame.Split.TRAIN] * 28 + [Frame.Split.VALIDATION] * 6 + [Frame.Split.TEST] * 6
WAITING_FRAMES = range(RATE, 13 * RATE, RATE // 2)


def prepare_datasets(recording: Recording) -> None:
    """Leaves alone a dataset of either name that is there already."""
    if not Dataset.objects.filter(key=name_key(LABELLED)).exists():
        _add_labelled()
    if not Dataset.objects.filter(key=name_key(WAITING)).exists():
        _add_waiting(recording)


def true_labels(frames: Iterable[Frame]) -> Iterator[Labels]:
    """Of frames of the demo's recording, from the simulator that drew it."""
    crowd = demo_truth().crowd
    for frame in frames:
        people = crowd.truth(frame.source_s or 0)[1]
        yield _truth(people.moved(np.divide(frame.size, crowd.view.size), np.zeros(2)), frame.size)


def _add_labelled() -> None:
    frames, labels = [], []
    for number, split in enumerate(SPLITS, 1):
        picture, people = random_frame(SEED + number)
        frames.append(_frame(picture, name=f"crowd-{number:02}.jpg", split=split, group=f"crowd-{number:02}"))
        labels.append(_truth(people, frames[-1].size))
    description = "Computer-made pictures. Their labels are the simulator's exact truth: no person drew them."
    with transaction.atomic():
        create_frames(Dataset.objects.create(name=LABELLED, description=description), frames, labels)


def _add_waiting(recording: Recording) -> None:
    crowd = demo_truth().crowd
    source = {"camera": recording.camera, "recording": recording, "recording_name": recording.name}
    frames = [
        _frame(
            crowd.render(number / RATE),
            name=f"hall-{number:04}.jpg",
            group=recording.name,
            source_frame=number,
            source_s=number / RATE,
            taken_at=recording.starts_at + timedelta(seconds=number / RATE),
            **source,
        )
        for number in WAITING_FRAMES
    ]
    description = "Computer-made frames of the demo's recording, for trying the editor."
    with transaction.atomic():
        dataset = Dataset.objects.create(name=WAITING, description=description)
        create_frames(dataset, frames)
        request_prelabels(dataset, None)


def _frame(picture: Image, **fields: object) -> Frame:
    fitted = encode(picture)
    stored = store_image(fitted, checksum_of(fitted.content))
    return Frame(**stored.fields, **fields)


def _truth(people: People, size: tuple[int, int]) -> Labels:
    """As the guide would have it drawn: a head too small to box is a point."""
    found = []
    for head_xy, boxes in zip(people.heads_xy.tolist(), people.parts_xyxy.tolist(), strict=True):
        boxed = zip(PARTS, boxes, strict=True)
        person: dict[str, list[float]] = {part: box for part, box in boxed if not is_small(box, MIN_BOX_PX)}
        found.append(person if "head" in person else {**person, "point": head_xy})
    # The head of someone walking in may be outside the picture while part of their body is in it.
    edges = people.unboxed_xyxy[(sizes(people.unboxed_xyxy) >= 1).all(axis=1)]
    return clean({"people": found, "ignored": edges.tolist(), "nobody": not found}, size, "imported")
