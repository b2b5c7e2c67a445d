"""Imported labels for frames that are there already. They are packed first, and stored in one short step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import connection
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from annotation.creating import BATCH, clean_import
from annotation.history import COUNTS
from annotation.models import Frame, Proposal, Revision, Task
from annotation.packing import pack
from annotation.quality import rescore
from vision.errors import BadInput
from vision.labels import MARKS, Counts, Labels, count

SAME_PX = 0.025  # what writing and reading a file may move an edge by


@dataclass(frozen=True, slots=True)
class Change:
    frame_id: int
    data: bytes
    counts: Counts
    nobody: bool


def change_for(frame: Frame, labels: Labels, min_box_px: int, model: str) -> Change:
    cleaned = clean_import(frame, labels, model)
    return Change(frame.pk, pack(cleaned), count(cleaned, min_box_px), cleaned["nobody"])


def are_same(a: Labels, b: Labels) -> bool:
    """But for ids, origins and order."""
    ours, theirs = _numbers(a), _numbers(b)
    close = (abs(x - y) < SAME_PX for x, y in zip(ours, theirs, strict=True))
    return a["nobody"] == b["nobody"] and len(ours) == len(theirs) and all(close)


def _numbers(labels: Labels) -> list[float]:
    rows = [
        [
            *(value for mark in MARKS for value in person[mark] or [-1]),
            person["occluded"],
            -1 if person["track"] is None else person["track"],
        ]
        for person in labels["people"]
    ]
    return [len(rows), *(value for row in sorted(rows) + sorted(labels["ignored"]) for value in row)]


def apply(changes: Sequence[Change], by: User | None, model: str) -> None:
    """In the caller's transaction, with a few statements for each batch."""
    for start in range(0, len(changes), BATCH):
        batch = changes[start : start + BATCH]
        ids = [change.frame_id for change in batch]
        if len(Frame.objects.filter(pk__in=ids).select_for_update().values_list("pk")) < len(ids):
            raise BadInput("Frames were deleted while their labels were being imported. Try again.")
        if model:
            _propose(batch, model)
        else:
            _revise(batch, ids, by)


def fill_splits(splits: dict[int, str]) -> None:
    by_split = defaultdict(list)
    for frame_id, split in splits.items():
        by_split[split].append(frame_id)
    for split, ids in by_split.items():
        for start in range(0, len(ids), BATCH):
            Frame.objects.filter(pk__in=ids[start : start + BATCH], split="").update(split=split)


def _propose(batch: Sequence[Change], model: str) -> None:
    now = timezone.now()
    Proposal.objects.bulk_create(
        [Proposal(frame_id=change.frame_id, source=model, data=change.data, made_at=now) for change in batch],
        update_conflicts=True,
        update_fields=["source", "data", "made_at"],
        unique_fields=["frame"],
    )
    rows = [(change.counts.proposed, change.frame_id) for change in batch]
    _update_each(["proposed_count"], rows, "AND revision = 0")


def _revise(batch: Sequence[Change], ids: list[int], by: User | None) -> None:
    earlier = Revision.objects.filter(frame__in=ids, blind_task=None)
    last = dict(earlier.values_list("frame").annotate(last=Max("number")))
    revisions, rows = [], []
    for change in batch:
        number, people = last.get(change.frame_id, 0) + 1, change.counts.people
        shared = {"frame_id": change.frame_id, "kind": Revision.Kind.IMPORTED, "author_id": by and by.pk}
        revisions.append(Revision(**shared, number=number, people_count=people, data=change.data))
        complete = (people or change.nobody) and not change.counts.proposed
        state = Frame.State.ACCEPTED if complete else Frame.State.WAITING
        rows.append((number, state.value, *change.counts, change.nobody, change.frame_id))
    Revision.objects.bulk_create(revisions)
    _update_each(["revision", "state", *COUNTS], rows)

    frames, tasks = Frame.objects.filter(pk__in=ids), Task.objects.filter(frame__in=ids)
    tasks.lapse()
    tasks.close()
    frames.update(author=None, claimed_by=None, claimed_until=None, wants_second=False)
    frames.filter(gold=True, state=Frame.State.WAITING).update(gold=False)
    rescore(tasks.filter(kind=Task.Kind.GOLD, frame__gold=True))


def _update_each(columns: list[str], rows: Sequence[tuple[int | str, ...]], condition: str = "") -> None:
    """Each row ends with a frame's id. `bulk_update` would hold the write lock some fifty times as long."""
    assignments = ", ".join(f"{column} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Frame._meta.db_table} SET {assignments} WHERE id = %s {condition}", rows)
