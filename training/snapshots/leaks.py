"""Rows that would let a model learn what it is to be scored on."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from annotation.models import Frame
from training.snapshots.members import Member
from training.snapshots.splitting import grouped
from vision.frames.likeness import CELLS

# Correlations of signatures. ShanghaiTech's copies are above 0.99, and its other pictures below 0.9.
SAME_VIEW, COPY, IDENTICAL = 0.95, 0.98, 0.9998
MOST_COPIES = 3  # More pictures of one view than this come from a fixed camera.
INSTANT_S = 1.0
BLOCK = 256


def copies(learned: Sequence[Member], scored: Sequence[Member]) -> dict[Member, Member]:
    """Each learned member that shows what a scored one does, with that one."""
    known = {key: member for member in scored for key in (member.checksum, member.moment) if key}
    same = {
        member: twin
        for member in learned
        if (twin := known.get(member.checksum) or known.get(member.moment or ""))
    }
    return _near_copies(learned, scored) | same


def neighbours(learned: Sequence[Member], scored: Sequence[Member], rest: Sequence[Member]) -> list[Member]:
    """The learned members from footage that is scored: all of it, or a stretch if it also has some `rest`."""
    shared, spans = {member.footage for member in rest}, {}
    for footage, members in grouped(scored, lambda member: member.footage).items():
        times = [member.row.time for member in members if member.row.time is not None]
        if footage and footage not in shared:
            spans[footage] = -math.inf, math.inf
        elif footage and times:
            spans[footage] = min(times), max(times)
    return [
        one
        for one in learned
        if (span := spans.get(one.footage)) and span[0] <= (one.row.time or 0) <= span[1]
    ]


def reserved(learned: Sequence[Member]) -> list[Member]:
    """The members that a dataset of held-out frames has too, or that are an instant from one of those."""
    frames = Frame.objects.filter(dataset__held_out=True).values_list("checksum", "recording", "source_s")
    checksums, times = set(), defaultdict(list)
    for checksum, recording, at in frames:
        checksums.add(checksum)
        times[str(recording)].append(at or 0)
    return [
        one
        for one in learned
        if one.checksum in checksums
        or (one.moment and any(abs(one.moment[1] - at) < INSTANT_S for at in times[one.moment[0]]))
    ]


def _near_copies(learned: Sequence[Member], scored: Sequence[Member]) -> dict[Member, Member]:
    """A still that was saved again, resized or retouched.

    A fixed camera's frames are as alike as that, but each is then like many others, which a copy is not.
    """
    learned, scored = ([member for member in side if member.row.signature] for side in (learned, scored))
    if not (learned and scored):
        return {}
    vectors = _unit_vectors([*learned, *scored])
    numbers = {name: number for number, name in enumerate({one.dataset for one in (*learned, *scored)})}
    datasets = np.array([numbers[member.dataset] for member in learned])
    found = {}
    for start in range(0, len(scored), BLOCK):
        for other, likeness in zip(
            scored[start:], vectors[len(learned) + start :][:BLOCK] @ vectors.T, strict=False
        ):
            rare = (likeness > SAME_VIEW).sum() <= 1 + MOST_COPIES
            likeness = likeness[: len(learned)]
            for row in np.flatnonzero((likeness > IDENTICAL) & (datasets != numbers[other.dataset])):
                found[learned[row]] = other
            for row in np.flatnonzero(likeness > COPY) if rare else ():
                if not _of_one_view(learned[row], other):
                    found[learned[row]] = other
    return found


def _of_one_view(one: Member, other: Member) -> bool:
    same_camera = one.row.camera and one.row.camera == other.row.camera
    return bool(same_camera or (one.footage and one.footage == other.footage))


def _unit_vectors(members: Sequence[Member]) -> np.ndarray:
    grey = np.frombuffer(b"".join(member.row.signature for member in members), np.uint8).reshape(-1, CELLS)
    vectors = grey - grey.mean(axis=1, keepdims=True, dtype=np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
    return vectors
