"""The starter model's training data. No test split, and no frame of PETS or UMN, is among it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.boxes import BODY
from vision.crowdnet.crops import Example, Source
from vision.formats import public_sets
from vision.images import read_image
from vision.people import People, with_bodies, with_derived_parts
from vision.simulation.crowd import random_frame
from vision.starter.nobody import animal_photos, mosaics
from vision.video import Video

SURE = 0.9  # a model-labelled body below this score is unknown
VALIDATION_FRAMES = 30  # the end of each counting set's training split is kept back, to choose settings on
SIMULATED_FRAMES = 300
# In the other clips the labelling model missed many small people, so they give boxes but no count.
FULLY_LABELLED_CLIPS = ("pavement_1.mp4", "pavement_2.mp4", "hall.mp4")

Bodies = dict[tuple[str, str, int | None], Floats]
Stills = list[tuple[Path, People]]


def counting_sets(sets: Path) -> dict[str, Stills]:
    """The training splits that have every head marked."""
    shanghaitech = partial(public_sets.shanghaitech, sets / "shanghaitech", split="train")
    return {
        # IMG_121 is also in the test split.
        "shanghaitech_a": [row for row in shanghaitech("A") if row[0].stem != "IMG_121"],
        "shanghaitech_b": list(shanghaitech("B")),
        "mall": list(public_sets.mall(sets / "mall", "train")),
    }


def _held(image: Image, people: People) -> Example:
    return Example(lambda: image, people)


def _stills(
    stills: Iterable[tuple[Path, People]], sets: Path, bodies: Bodies, longest_px: int
) -> list[Example]:
    def load(path: Path, scale: float) -> Image:
        return cv2.resize(read_image(path), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    examples = []
    for path, people in stills:
        name, *within = path.relative_to(sets).parts
        boxes = bodies.get((name, "/".join(within), None))
        if boxes is not None:
            sure = boxes[:, 4] >= SURE
            people = with_bodies(replace(people, unboxed_xyxy=boxes[~sure, :4]), boxes[sure, :4])
        scale = min(1.0, longest_px / people.heads_xy.max(initial=1))
        people = with_derived_parts(people).moved(np.full(2, scale), np.zeros(2))
        examples.append(Example(cache(partial(load, path, scale)), people))
    return examples


def _clip_frames(folder: Path, bodies: Bodies) -> Iterator[Example]:
    clips: dict[str, dict[int, Floats]] = defaultdict(dict)
    for (name, path, number), boxes in bodies.items():
        if name == folder.name and number is not None:
            clips[path][number] = boxes
    for path, labelled in clips.items():
        everyone = folder.name != "ordinary_crowds" or path in FULLY_LABELLED_CLIPS
        for number, frame in enumerate(islice(Video(folder / path).frames(), max(labelled) + 1)):
            if number in labelled:
                boxes = labelled[number]
                sure = boxes[:, 4] >= SURE
                people = People.from_boxes(BODY, boxes[sure, :4])
                people = with_derived_parts(replace(people, ignored_xyxy=boxes[~sure, :4], everyone=everyone))
                scale = 480 / frame.size[1]
                size = (round(frame.size[0] * scale), 480)
                yield _held(frame.bgr(size), people.moved(np.full(2, scale), np.zeros(2)))


def training_sources(sets: Path, data: Path) -> list[Source]:
    bodies = public_sets.model_labelled_bodies(data / "model_labelled" / "bodies.jsonl.gz")
    stills = partial(_stills, sets=sets, bodies=bodies, longest_px=1100)
    counted = {name: stills(rows[:-VALIDATION_FRAMES]) for name, rows in counting_sets(sets).items()}
    scut_head = [
        (path, people)
        for path, people in public_sets.scut_head(sets / "scut_head", "train")
        if ("scut_head", f"JPEGImages/{path.name}", None) in bodies
    ]
    fights = list(_clip_frames(sets / "surveillance_fights", bodies))
    ordinary = list(_clip_frames(data / "ordinary_crowds", bodies))
    simulated = [_held(*random_frame(seed)) for seed in range(SIMULATED_FRAMES)]
    return [
        Source("ShanghaiTech B", counted["shanghaitech_b"], 0.38, (0.45, 1.35)),
        Source("ShanghaiTech A", counted["shanghaitech_a"], 0.10, (0.75, 1.5)),
        Source("Mall", counted["mall"], 0.13, (0.7, 1.5)),
        Source("SCUT-HEAD", stills(scut_head), 0.12, (0.4, 1.1)),
        Source("Surveillance fights", fights, 0.16, (0.4, 1.2)),
        Source("Ordinary crowds", ordinary, 0.07, (0.65, 1.4)),
        Source("Simulator", simulated, 0.04, (0.7, 1.3)),
    ]


def with_things(sources: list[Source], sets: Path, data: Path) -> list[Source]:
    """The same, with clutter pasted in and with pictures of nobody."""
    photos = animal_photos(sets / "flickr8k" / "images", data / "splits" / "flickr8k")
    empty = [_held(mosaic, People.from_points(np.zeros((0, 2)))) for mosaic in mosaics(photos)]
    return [
        *(replace(source, clutter=photos) for source in sources),
        Source("Nobody", empty, 0.07, (0.5, 1.4)),
    ]
