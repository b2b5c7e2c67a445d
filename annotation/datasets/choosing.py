"""Looks through recordings for the frames most worth labelling."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.datasets.work import Picked
from annotation.models import Dataset
from footage.files import incoming
from footage.models import Recording
from jobs.running import Running
from vision.counting.seeing import PeopleModel, working_size
from vision.frames.fitting import signature_of_pixels
from vision.frames.likeness import CELLS, cells_of
from vision.frames.picking import doubt_in, most_useful
from vision.frames.seeking import FrameIndex
from vision.video import Frame

CANDIDATES_A_PICK = 20
CANDIDATES_RANGE = (300, 6000)
CLOSE_STEP_S = 2
BATCH = 16
CANDIDATE = np.dtype(
    [
        *(("recording", "i8"), ("camera", "i8"), ("number", "i8"), ("t", "f8")),
        *(("count", "f4"), ("doubt", "f4"), ("signature", "u1", CELLS)),
    ]
)

Candidates = NDArray[Any]
Spans = Sequence[tuple[float, float]]
ModelFor = Callable[[int], PeopleModel]  # by camera id


def look_through(
    job: Running,
    recordings: Sequence[Recording],
    picks: int,
    model_for: ModelFor,
    share: float,
    closely: Mapping[int, Spans] | None = None,
) -> Candidates:
    """Frames at even steps, and more in the spans given by recording id. Progress goes up to `share`."""
    notes = _notes_of(job)
    total_s = sum(recording.duration_s for recording in recordings)
    step_s = total_s / float(np.clip(picks * CANDIDATES_A_PICK, *CANDIDATES_RANGE))
    # Too much for a checkpoint. The file is only ever added to, and what is lost of it is worked out again.
    with notes.open("ab") as file:
        file.truncate(file.tell() - file.tell() % CANDIDATE.itemsize)
        seen, done_s = np.fromfile(notes, CANDIDATE), 0.0
        for recording in recordings:
            reached = seen["number"][seen["recording"] == recording.pk].max(initial=-1)
            spans = (closely or {}).get(recording.pk, ())
            for batch in _judged(recording, model_for(recording.camera_id), step_s, spans, reached):
                file.write(batch.tobytes())
                file.flush()
                job.progress(share * (done_s + batch["t"][-1]) / total_s)
            done_s += recording.duration_s
    seen = np.fromfile(notes, CANDIDATE)
    return seen[np.isin(seen["recording"], [recording.pk for recording in recordings])]


def choose_useful(job: Running, dataset: Dataset, seen: Candidates, count: int) -> Picked:
    held = list(
        dataset.frames.filter(duplicate_of=None).exclude(signature=b"").values_list("signature", flat=True)
    )
    cells = cells_of([row.tobytes() for row in seen["signature"]])
    best = most_useful(cells, seen["doubt"], seen["camera"], cells_of(held), count)
    short = " The rest look the same as those, or as frames of the dataset." if len(best) < count else ""
    job.log(f"Picked {len(best):,} of {len(seen):,} frames looked at.{short}")
    _notes_of(job).unlink()
    return by_recording(seen[sorted(best)])


def by_recording(chosen: Candidates) -> Picked:
    picked = defaultdict(list)
    for row in np.sort(chosen, order=["recording", "number"]):
        picked[str(row["recording"])].append(int(row["number"]))
    return picked


def _notes_of(job: Running) -> Path:
    return incoming() / f"looked-at-{job.id}"


def _judged(
    recording: Recording, model: PeopleModel, step_s: float, closely: Spans, after: int
) -> Iterator[Candidates]:
    index = FrameIndex(recording.open())
    size = working_size(index.video.size, index.video.pixel_ratio)

    def judge(numbered: tuple[int, Frame]) -> tuple[Any, ...]:
        number, frame = numbered
        bgr = frame.bgr(size)
        seen, signature = model.see(bgr, frame.size), np.frombuffer(signature_of_pixels(bgr), np.uint8)
        return (
            recording.pk,
            recording.camera_id,
            number,
            frame.t,
            seen.people.count,
            doubt_in(seen),
            signature,
        )

    numbers = set(index.about_every(step_s))
    for start_s, end_s in closely if step_s > CLOSE_STEP_S else ():
        numbers.update(
            one for one in index.about_every(CLOSE_STEP_S) if start_s <= index.times_s[one] < end_s
        )
    stream = index.frames(number for number in sorted(numbers) if number > after)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while batch := list(islice(stream, BATCH)):
            yield np.array(list(pool.map(judge, batch)), CANDIDATE)
