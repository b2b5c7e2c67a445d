"""Looks through recordings for the frames most worth labelling."""

import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.models import Dataset
from footage.files import incoming
from footage.models import Recording
from jobs.running import Running
from vision.frames.likeness import CELLS, cells_of
from vision.frames.seeking import FrameIndex

CANDIDATES_A_PICK = 20
CANDIDATES_RANGE = (300, 6000)
BATCH = 16
CANDIDATE = np.dtype([("recording", "i8"), ("number", "i8"), ("doubt", "f4"), ("signature", "u1", CELLS)])


def choose_useful(
    job: Running, dataset: Dataset, recordings: list[Recording], count: int, share: float
) -> dict[str, list[int]]:
    """Frame numbers by recording id. It reports progress up to `share`."""
    from vision.frames.picking import most_useful

    notes = incoming() / f"candidates-{job.id}"
    total_s = sum(recording.duration_s for recording in recordings)
    step_s = total_s / float(np.clip(count * CANDIDATES_A_PICK, *CANDIDATES_RANGE))
    # Too much for a checkpoint. The file is only ever added to, and what is lost of it is worked out again.
    with notes.open("ab") as file:
        file.truncate(file.tell() - file.tell() % CANDIDATE.itemsize)
        seen, done_s = np.fromfile(notes, CANDIDATE), 0.0
        for recording in recordings:
            reached = seen["number"][seen["recording"] == recording.pk].max(initial=-1)
            for t, batch in _look_through(recording, step_s, reached):
                file.write(batch.tobytes())
                file.flush()
                job.progress(share * (done_s + t) / total_s)
            done_s += recording.duration_s
    seen = np.fromfile(notes, CANDIDATE)
    camera_of = {recording.pk: recording.camera_id for recording in recordings}
    seen = seen[np.isin(seen["recording"], list(camera_of))]
    cameras = np.array([camera_of[pk] for pk in seen["recording"]])
    held = list(
        dataset.frames.filter(duplicate_of=None).exclude(signature=b"").values_list("signature", flat=True)
    )
    best = most_useful(
        cells_of([row.tobytes() for row in seen["signature"]]), seen["doubt"], cameras, cells_of(held), count
    )
    short = " The rest look the same as those, or as frames of the dataset." if len(best) < count else ""
    job.log(f"Picked {len(best):,} of {len(seen):,} frames looked at.{short}")
    picked = defaultdict(list)
    for row in seen[sorted(best)]:
        picked[str(row["recording"])].append(int(row["number"]))
    notes.unlink()
    return picked


def _look_through(recording: Recording, step_s: float, after: int) -> Iterator[tuple[float, NDArray[Any]]]:
    from vision.counting.seeing import working_size
    from vision.frames.fitting import signature_of_pixels
    from vision.frames.picking import doubt_in
    from vision.starter.models import PEOPLE
    from vision.video import Frame

    model, index = PEOPLE.load(), FrameIndex(recording.open())
    size = working_size(index.video.size, index.video.pixel_ratio)

    def judge(numbered: tuple[int, Frame]) -> tuple[int, int, float, NDArray[Any]]:
        number, frame = numbered
        bgr = frame.bgr(size)
        signature = np.frombuffer(signature_of_pixels(bgr), np.uint8)
        return recording.pk, number, doubt_in(model.see(bgr, frame.size)), signature

    stream = index.frames(number for number in index.about_every(step_s) if number > after)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while batch := list(islice(stream, BATCH)):
            yield batch[-1][1].t, np.array(list(pool.map(judge, batch)), CANDIDATE)
