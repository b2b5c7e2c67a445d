"""Saving a task's labels, so that no save loses anyone's work."""

from typing import Any

from django.db import transaction

from annotation.claims import Conflict, check_current, keep_working, locked
from annotation.history import read, revisions_of, write
from annotation.models import Frame, Revision, Task
from annotation.packing import unpack
from annotation.quality import rescore
from annotation.tasks import can_edit
from vision.labels import Labels, check_sizes, clean, small_boxes


def save_labels(task: Task, given: Any, base: int, save_id: str = "", seconds: float = 0) -> tuple[Task, int]:
    """Returns the task and the revision that holds the labels. Raises Conflict after setting them aside."""
    labels = clean(given, task.frame.size)
    with transaction.atomic():
        task = locked(task)
        current = read(task.frame, task.current_revision, task.if_blind)
        _check_against_history(task, labels, current, base)
        earlier = _earlier_attempt(task, labels, save_id)
        if earlier and earlier.kind != Revision.Kind.CONFLICT:
            return task, earlier.number
        if can_edit(task) and (labels == current or base == task.current_revision):
            if labels != current or not task.current_revision:
                _advance(task, labels, Revision.Kind.SAVED, current, save_id)
            keep_working(task, seconds)
            return task, task.current_revision
        if earlier:
            kept = earlier.number
        else:
            kept = write(task.frame, labels, Revision.Kind.CONFLICT, task.user, task.if_blind, save_id)
    raise Conflict(task, kept)  # Outside the transaction, which must keep what was set aside.


@transaction.atomic
def restore(task: Task, number: int, base: int) -> Task:
    """Makes a copy of an earlier revision the current one."""
    task = locked(task)
    labels, current = (read(task.frame, n, task.if_blind) for n in (number, task.current_revision))
    check_current(task, None if labels == current else base)
    if labels != current:
        _advance(task, labels, Revision.Kind.RESTORED, current)
    keep_working(task)
    return task


def _advance(task: Task, labels: Labels, kind: Revision.Kind, current: Labels, save_id: str = "") -> None:
    frame = task.frame
    unreviewed = task.state == Task.State.SUBMITTED and task.revision == frame.revision and not task.returns
    write(frame, labels, kind, task.user, task.if_blind, save_id, replaced=current)
    if task.kind == Task.Kind.LABEL and frame.state == Frame.State.ACCEPTED:
        frame.state = Frame.State.SUBMITTED  # What the lead accepted is no longer what is there.
        frame.save(update_fields=["state"])
    if task.is_blind:
        rescore([task])
    elif frame.gold:
        rescore(frame.tasks.filter(kind=Task.Kind.GOLD))
    elif unreviewed:
        task.revision = frame.revision
        task.save(update_fields=["revision"])
        rescore(frame.tasks.filter(kind=Task.Kind.SECOND))


def _earlier_attempt(task: Task, labels: Labels, save_id: str) -> Revision | None:
    if not save_id:
        return None
    attempts = revisions_of(task.frame, task.if_blind).filter(author=task.user, save_id=save_id)
    attempt = attempts.defer("data").order_by("number").last()
    return attempt if attempt and read(task.frame, attempt.number, task.if_blind) == labels else None


def _check_against_history(task: Task, labels: Labels, current: Labels, base: int) -> None:
    """Only what the frame has held before may be under the size limit, or be called imported."""
    min_box_px = task.frame.dataset.min_box_px
    imported = [
        (person, mark)
        for person in labels["people"]
        for mark, origin in person["origins"].items()
        if origin == "imported"
    ]
    if not imported and not small_boxes(labels, min_box_px):
        return
    revisions = revisions_of(task.frame, task.if_blind)
    imports = revisions.filter(kind=Revision.Kind.IMPORTED).values_list("data", flat=True)
    earlier = [current, *map(unpack, imports)]
    if base != task.current_revision and revisions.filter(number=base).exists():
        earlier.append(read(task.frame, base, task.if_blind))
    check_sizes(labels, min_box_px, earlier)
    known = {
        tuple(person[mark] or ())
        for old in earlier
        for person in old["people"]
        for mark, origin in person["origins"].items()
        if origin == "imported"
    }
    for person, mark in imported:
        if tuple(person[mark] or ()) not in known:
            person["origins"][mark] = "drawn"
