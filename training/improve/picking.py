"""The job that picks a camera's frames: some to measure on, and away from those, some to train on."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation.datasets.choosing import Candidates, Spans, by_recording, choose_useful, look_through
from annotation.datasets.cutting import CHOOSING_SHARE, cut, cut_frames
from annotation.datasets.duplicates import flag_near_duplicates
from annotation.datasets.work import Picked
from annotation.editor.prelabelling import request_prelabels
from annotation.models import Dataset, Frame
from footage.models import Camera, Recording
from jobs.running import Running
from training.improve.models import Improvement
from training.improve.signals import peaks_wanted
from training.improve.steps import TRAINING_FRAMES
from training.registry.active import models_for
from training.snapshots.leaks import INSTANT_S
from vision.counting.seeing import PeopleModel
from vision.errors import BadInput

RECENT_S = 24 * 3600
PEAK_MINUTES = 3
BLOCKS = 16
BLOCK_RANKS = (1.0, 0.8, 0.5, 0.15)  # the blocks that are held out, by how busy they get
FRAMES_A_BLOCK = 3
MAX_GAP_S = 120


def cut_for_dataset(job: Running) -> None:
    """The job of a dataset's own page, which is here because choosing frames takes the models in use."""

    def choose(dataset: Dataset, recordings: list[Recording], count: int) -> Picked:
        return choose_useful(
            job, dataset, look_through(job, recordings, count, _model_for, CHOOSING_SHARE), count
        )

    cut_frames(job, choose)


def pick(job: Running, improvement: Improvement) -> None:
    if len(improvement.datasets) < 2:
        raise BadInput("A dataset of this camera was deleted. Pick frames again.")
    training, held_out = improvement.datasets
    if job.checkpoint is None:
        _choose(job, improvement)
    for dataset, picked in ((held_out, job.checkpoint["held_out"]), (training, job.checkpoint["training"])):
        for recording in Recording.objects.filter(pk__in=picked).select_related("camera"):
            for _ in cut(job, dataset, recording, picked):
                job.progress(
                    CHOOSING_SHARE + (1 - CHOOSING_SHARE) * job.checkpoint["added"] / job.checkpoint["total"]
                )
    flag_near_duplicates(training)
    with job.commit():
        request_prelabels(training, None)


def hold_out(seen: Candidates, at_s: NDArray[np.float64]) -> Candidates:
    """The fullest frame of a few blocks of time, the busiest among them, and others spread over each."""
    block_of = np.minimum((at_s - at_s.min()) * BLOCKS // max(np.ptp(at_s), 1e-9), BLOCKS - 1)
    blocks = sorted(
        (np.flatnonzero(block_of == one) for one in np.unique(block_of)),
        key=lambda rows: seen["count"][rows].max(),
    )
    chosen: list[int] = []
    for place in {round(rank * (len(blocks) - 1)) for rank in BLOCK_RANKS}:
        rows = blocks[place]
        taken = [rows[seen["count"][rows].argmax()]]
        while len(taken) < min(FRAMES_A_BLOCK, len(rows)):
            taken.append(rows[np.abs(at_s[rows, None] - at_s[taken]).min(axis=1).argmax()])
        chosen += taken
    return seen[chosen]


def _model_for(camera: int) -> PeopleModel:
    return models_for(camera).people()


def _choose(job: Running, improvement: Improvement) -> None:
    training, held_out = improvement.datasets
    recordings, peaks = _footage(improvement.camera)
    seen = look_through(job, recordings, TRAINING_FRAMES, _model_for, CHOOSING_SHARE, peaks)
    total_s = sum(recording.duration_s for recording in recordings)
    kept_apart, fresh = _moments(held_out.frames.all()), seen[:0]
    if not kept_apart:
        # A model may have learned any frame that has labels, or may yet learn one that was picked for it.
        labelled = Frame.objects.labelled().filter(recording__in=recordings)
        unseen = _away_from(seen, _moments(labelled) + _moments(training.frames.all()), INSTANT_S)
        if len(unseen) < len(BLOCK_RANKS):
            raise BadInput(
                f"{improvement.camera} has too little footage that no dataset has labelled. Upload more."
            )
        offsets = dict(
            zip(
                (one.pk for one in recordings),
                np.cumsum([0, *(one.duration_s for one in recordings)]),
                strict=False,
            )
        )
        fresh = hold_out(unseen, unseen["t"] + [offsets[pk] for pk in unseen["recording"].tolist()])
        kept_apart, improvement.footage_s = fresh[["recording", "t"]].tolist(), total_s
    gap_s = float(np.clip(total_s / BLOCKS / FRAMES_A_BLOCK, INSTANT_S, MAX_GAP_S))
    picked = choose_useful(job, training, _away_from(seen, kept_apart, gap_s), TRAINING_FRAMES)
    if not picked:
        raise BadInput(
            f"The footage of {improvement.camera} is too short, or shows nothing new. Upload a few minutes"
            " more, from a time when people are about."
        )
    total = len(fresh) + sum(map(len, picked.values()))
    with job.commit({"added": 0, "total": total, "held_out": by_recording(fresh), "training": picked}):
        improvement.save(update_fields=["footage_s"])


def _footage(camera: Camera) -> tuple[list[Recording], dict[int, Spans]]:
    """The latest day's worth of recordings and those of the busiest minutes, in order, and those minutes."""
    answers: list[Any] = peaks_wanted.send(Camera, camera=camera, count=PEAK_MINUTES)
    minutes = [start for _, starts in answers for start in starts]
    recordings, recent_s = [], 0.0
    peaks: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for recording in camera.recordings.select_related("camera").iterator():
        for start in minutes:
            if recording.starts_at - timedelta(minutes=1) < start < recording.ends_at:
                start_s = (start - recording.starts_at).total_seconds()
                peaks[recording.pk].append((start_s, start_s + 60))
        if recent_s < RECENT_S or recording.pk in peaks:
            recordings.append(recording)
            recent_s += recording.duration_s
    if not recordings:
        raise BadInput("The footage has been deleted.")
    return recordings[::-1], dict(peaks)


def _moments(frames: QuerySet[Frame]) -> list[tuple[int, float]]:
    return [(recording or 0, t or 0) for recording, t in frames.values_list("recording", "source_s")]


def _away_from(seen: Candidates, moments: Sequence[tuple[int, float]], gap_s: float) -> Candidates:
    free = np.ones(len(seen), bool)
    for recording, t in moments:
        free &= (seen["recording"] != recording) | (np.abs(seen["t"] - t) >= gap_s)
    return seen[free]
