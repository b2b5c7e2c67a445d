"""Adding many frames at once, with or without labels."""

import re
from collections.abc import Sequence

from django.db import transaction

from accounts.models import User
from annotation.models import Dataset, Frame, Proposal, Revision
from annotation.packing import pack
from footage.names import name_key, tidy
from vision.errors import BadInput
from vision.labels import Labels, clean, count, no_labels, with_origin

BATCH = 500
MAX_NAME_LENGTH = 255


def create_frames(
    dataset: Dataset,
    frames: Sequence[Frame],
    labels: Sequence[Labels | None] | None = None,
    by: User | None = None,
    model: str = "",
) -> list[Frame]:
    """Stores all of the unsaved frames, or none. Their images are in the storage already.

    Labels are imported ones, and their frames are accepted. If `model` names what made them, they are
    proposals, and their frames wait to be labelled.
    """
    revisions, proposals = [], []
    for frame, given in zip(frames, labels or [None] * len(frames), strict=True):
        frame.dataset, frame.name = dataset, tidy(frame.name)
        if not 0 < len(frame.name) <= MAX_NAME_LENGTH:
            raise BadInput(
                f"A frame's name must have 1 to {MAX_NAME_LENGTH} characters: “{frame.name[:60]}”."
            )
        frame.key, frame.place = name_key(frame.name), place_of(frame)
        if given is None:
            continue
        cleaned = clean_import(frame, given, model)
        if model:
            frame.proposed_count = len(cleaned["people"])
            proposals.append(Proposal(frame=frame, source=model[:200], data=pack(cleaned)))
        elif cleaned != no_labels():
            frame.revision = 1
            set_counts(frame, cleaned)
            frame.state = Frame.State.ACCEPTED if frame.is_complete else Frame.State.WAITING
            revisions.append(
                Revision(
                    frame=frame,
                    number=1,
                    kind=Revision.Kind.IMPORTED,
                    author=by,
                    people_count=frame.people_count,
                    data=pack(cleaned),
                )
            )
    with transaction.atomic():
        _check_names(dataset, frames)
        Frame.objects.bulk_create(frames, BATCH)
        Revision.objects.bulk_create(revisions, BATCH)
        Proposal.objects.bulk_create(proposals, BATCH)
    return list(frames)


def clean_import(frame: Frame, labels: Labels, model: str = "") -> Labels:
    """Origins that a file states are kept, so a proposal that was exported comes back as a proposal."""
    try:
        cleaned = clean(labels, frame.size, "model" if model else "imported")
    except BadInput as problem:
        raise BadInput(f"{frame.name}: {problem}") from None
    return with_origin(cleaned, "model") if model else cleaned


def set_counts(frame: Frame, labels: Labels) -> None:
    counts = count(labels, frame.dataset.min_box_px)
    frame.people_count, frame.box_count, frame.small_count, frame.proposed_count = counts
    frame.nobody = labels["nobody"]


def place_of(frame: Frame) -> str:
    """Text that sorts a dataset's frames by source, and within a source by time, or else by name."""
    source = f"{frame.recording_id:010}" if frame.recording_id else name_key(frame.group)[:255]
    if frame.source_frame is not None:
        moment = f"{frame.source_frame:010}"
    else:
        moment = f"{frame.taken_at.timestamp():015.3f}" if frame.taken_at else ""
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(10), name_key(frame.name))
    return f"{source} {moment} {name}"[:800]


def _check_names(dataset: Dataset, frames: Sequence[Frame]) -> None:
    seen: set[str] = set()
    for start in range(0, len(frames), BATCH):
        batch = frames[start : start + BATCH]
        seen.update(
            dataset.frames.filter(key__in=[frame.key for frame in batch]).values_list("key", flat=True)
        )
        for frame in batch:
            if frame.key in seen:
                raise BadInput(f"“{dataset}” would have two frames named “{frame.name}”.")
            seen.add(frame.key)
