"""Rows that would let a model learn what it is to be scored on."""

from collections.abc import Sequence

import numpy as np

from annotation.models import Frame
from training.snapshots.members import Member
from training.snapshots.splitting import grouped
from vision.frames.likeness import CELLS

COPY = 0.97  # the correlation of two signatures, from which their pictures may be one
SAME_VIEW = 0.8
MOST_COPIES = 3  # More pictures of one view than this come from a fixed camera.
BLOCK = 512


def copies(learned: Sequence[Member], scored: Sequence[Member]) -> dict[Member, Member]:
    """Each learned member that shows what a scored one does, with that one."""
    known = {key: member for member in scored for key in (member.checksum, member.moment) if key}
    same = {
        member: twin
        for member in learned
        if (twin := known.get(member.checksum) or known.get(member.moment or ""))
    }
    return _near_copies(learned, scored) | same


def neighbours(learned: Sequence[Member], scored: Sequence[Member]) -> list[Member]:
    """The learned members from the midst of a scored stretch of footage."""
    spans = {}
    for footage, members in grouped(scored, lambda member: member.footage).items():
        times = [member.row.time for member in members if member.row.time is not None]
        if footage and times:
            spans[footage] = min(times), max(times)
    return [
        member
        for member in learned
        if (span := spans.get(member.footage))
        and (at := member.row.time) is not None
        and span[0] <= at <= span[1]
    ]


def reserved(learned: Sequence[Member]) -> list[Member]:
    """The members that a dataset of held-out frames has too."""
    frames = Frame.objects.filter(dataset__held_out=True).values_list("checksum", "recording", "source_s")
    keys = {key for checksum, recording, at in frames for key in (checksum, (str(recording), at))}
    return [member for member in learned if member.checksum in keys or member.moment in keys]


def _near_copies(learned: Sequence[Member], scored: Sequence[Member]) -> dict[Member, Member]:
    """A still that was saved again, resized or slightly cropped.

    A fixed camera's frames are as alike as that, but each is then like many others, which a copy is not.
    """
    learned, scored = ([member for member in side if member.row.signature] for side in (learned, scored))
    if not (learned and scored):
        return {}
    vectors = _unit_vectors([*learned, *scored])
    found = {}
    for start in range(0, len(scored), BLOCK):
        likeness = vectors[len(learned) + start :][:BLOCK] @ vectors.T
        alone = (likeness > SAME_VIEW).sum(axis=1) <= 1 + MOST_COPIES
        for row, column in np.argwhere((likeness[:, : len(learned)] > COPY) & alone[:, None]):
            one, other = learned[column], scored[start + row]
            if not _of_one_view(one, other):
                found[one] = other
    return found


def _of_one_view(one: Member, other: Member) -> bool:
    same_camera = one.row.camera and one.row.camera == other.row.camera
    return bool(same_camera or (one.footage and one.footage == other.footage))


def _unit_vectors(members: Sequence[Member]) -> np.ndarray:
    grey = np.frombuffer(b"".join(member.row.signature for member in members), np.uint8).reshape(-1, CELLS)
    vectors = grey - grey.mean(axis=1, keepdims=True, dtype=np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
    return vectors
