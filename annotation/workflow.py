"""A frame's way from waiting to accepted."""

import secrets
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts import audit
from accounts.models import User
from annotation.claims import check_current, hold, keep_working, locked
from annotation.models import Comment, Dataset, Frame, FrameQuerySet, Task
from annotation.quality import rescore
from annotation.roles import LABEL
from annotation.tasks import comments_in, labels_of
from vision.errors import BadInput
from vision.labels import count

MAX_COMMENTS = 200
UNCLAIMED: dict[str, Any] = {"claimed_by": None, "claimed_until": None}


def by_chance(percent: int) -> bool:
    return secrets.randbelow(100) < percent


@transaction.atomic
def renew(task: Task, seconds: float = 0) -> Task:
    task = locked(task)
    check_current(task)
    keep_working(task, seconds)
    return task


@transaction.atomic
def submit(task: Task, base: int, seconds: float = 0) -> Task:
    task = locked(task)
    frame, is_visit = task.frame, task.kind == Task.Kind.VISIT
    if task.state == Task.State.SUBMITTED and task.revision == base:
        return task  # a retry, whatever has become of the frame since
    check_current(task, base)
    people = _check_complete(task)
    if frame.state in Frame.FINISHED if is_visit else task.state == Task.State.SUBMITTED:
        return task
    keep_working(task, seconds)
    if not is_visit:
        task.state, task.submitted_at, task.people_count = Task.State.SUBMITTED, timezone.now(), people
        if not task.returns:
            task.revision = task.current_revision
        task.save(update_fields=["state", "submitted_at", "people_count", "revision"])
    if task.is_blind:
        rescore([task])
        return task
    frame.tasks.lapse()
    first_time = not is_visit and not frame.submitted_at
    _change(
        frame,
        state=Frame.State.SUBMITTED,
        author=task.user,
        submitted_at=timezone.now(),
        wants_second=frame.wants_second or (first_time and by_chance(frame.dataset.double_percent)),
    )
    return task


@transaction.atomic
def skip(task: Task, seconds: float = 0) -> None:
    """The queue never again gives this frame to this person. Their saved work stays for the next one."""
    task = locked(task)
    frame = task.frame
    if task.state not in Task.UNFINISHED and task.kind != Task.Kind.VISIT:
        return
    keep_working(task, seconds)
    if task.kind != Task.Kind.VISIT or frame.state == Frame.State.SUBMITTED:
        task.state = Task.State.SKIPPED
        task.save(update_fields=["state"])
    if task.kind == Task.Kind.LABEL:
        _change(frame, state=Frame.State.WAITING, assigned_to=None)
    elif task.kind == Task.Kind.SECOND:
        Frame.objects.filter(pk=frame.pk, gold=False).update(wants_second=True)
    elif task.kind == Task.Kind.VISIT and frame.holder_id == task.user_id:
        hold(frame, None)


@transaction.atomic
def accept(task: Task, base: int, seconds: float = 0) -> Task:
    task = locked(task)
    check_current(task, base)
    _check_complete(task)
    keep_working(task, seconds)
    frame = task.frame
    frame.tasks.lapse()
    frame.comments.update(resolved=True)
    _change(frame, state=Frame.State.ACCEPTED)
    return task


@transaction.atomic
def send_back(task: Task, base: int, seconds: float = 0, text: str = "", **pin: float | None) -> Task:
    """Returns the frame to its author, or to the queue if it has none who still labels."""
    task = locked(task)
    check_current(task, base)
    frame = task.frame
    if frame.state == Frame.State.RETURNED:
        if text and not frame.comments.filter(text=text, resolved=False).exists():
            comment(task, text, **pin)
        return task
    if frame.state == Frame.State.WAITING:
        raise BadInput("This frame has not been submitted, so it cannot be returned.")
    if frame.gold:
        raise BadInput("A gold frame cannot be returned. Mend it yourself, or first make it an ordinary one.")
    if text:
        comment(task, text, **pin)
    if not frame.comments.filter(resolved=False, blind_task=None).exists():
        raise BadInput("Say what is wrong: a frame is returned with a comment.")
    keep_working(task, seconds)
    if frame.author and frame.author.has_role(*LABEL):
        own, _ = frame.tasks.get_or_create(user=frame.author, kind=Task.Kind.LABEL, dataset=frame.dataset)
        frame.tasks.filter(pk=own.pk).update(state=Task.State.RETURNED, returns=F("returns") + 1)
        _change(frame, state=Frame.State.RETURNED)
    else:
        frame.tasks.close()
        _change(frame, state=Frame.State.WAITING, assigned_to=None, wants_second=False)
    return task


def comment(task: Task, text: str, x: float | None = None, y: float | None = None) -> Comment:
    frame = task.frame
    if (x is None) != (y is None):
        raise BadInput("A pin needs both x and y.")
    if x is not None and y is not None and not (0 <= x <= frame.width and 0 <= y <= frame.height):
        raise BadInput(f"The pin lies outside the frame, which is {frame.width}x{frame.height}.")
    if comments_in(task).count() >= MAX_COMMENTS:
        raise BadInput(f"A frame holds at most {MAX_COMMENTS} comments.")
    return Comment.objects.create(
        frame=frame, blind_task=task.if_blind, author=task.user, text=text, x=x, y=y
    )


@transaction.atomic
def assign(frames: QuerySet[Frame], to: User | None, by: User) -> int:
    """Keeps those of the frames that are unfinished for one person, or with None opens them to all."""
    if to and not to.has_role(*LABEL):
        raise BadInput(f"{to} cannot be given frames: that takes the annotator or annotation lead role.")
    chosen = _among(frames).exclude(state__in=Frame.FINISHED)
    if not (dataset := _dataset_of(chosen)):
        raise BadInput("Only frames that are waiting or returned can be assigned, and none of these is.")
    # The caller's filter may be on the very fields that change here.
    rows = list(chosen.values_list("pk", "state", "author", "claimed_by"))
    for start in range(0, len(rows), 5000):
        batch = rows[start : start + 5000]
        Frame.objects.filter(pk__in=[row[0] for row in batch]).update(assigned_to=to)
        if not to:
            continue
        tasks = Task.objects.filter(frame__in=[row[0] for row in batch], kind=Task.Kind.LABEL)
        tasks.filter(user=to, state=Task.State.SKIPPED).update(state=Task.State.LAPSED)
        tasks.exclude(user=to).lapse()
        moving = [
            pk
            for pk, state, author, holder in batch
            if (author if state == Frame.State.RETURNED else holder) not in (None, to.pk)
        ]
        Frame.objects.filter(pk__in=moving).update(state=Frame.State.WAITING, **UNCLAIMED)
    audit.record(by, "assigned frames", dataset, frames=len(rows), to=str(to or "anyone"))
    return len(rows)


@transaction.atomic
def set_gold(frames: QuerySet[Frame], gold: bool, by: User) -> int:
    chosen = _among(frames)
    if gold:
        chosen = chosen.labelled().filter(state=Frame.State.ACCEPTED)
    if not (dataset := _dataset_of(chosen)):
        raise BadInput(
            "Only accepted frames can be gold, and none of these is." if gold else "Choose frames."
        )
    if gold:
        # An author could otherwise still read and change the answer.
        Task.objects.filter(frame__in=chosen).close()
    changed = chosen.update(gold=True, wants_second=False) if gold else chosen.update(gold=False)
    audit.record(by, "made frames gold" if gold else "made frames ordinary", dataset, frames=changed)
    return changed


@transaction.atomic
def accept_all(frames: QuerySet[Frame], by: User) -> int:
    """Accepts those of the frames that are submitted, unseen."""
    chosen = _among(frames).labelled().filter(state=Frame.State.SUBMITTED, proposed_count=0)
    if not (dataset := _dataset_of(chosen)):
        raise BadInput("Only submitted frames can be accepted, and none of these is.")
    Comment.objects.filter(frame__in=chosen).update(resolved=True)
    changed = chosen.update(state=Frame.State.ACCEPTED, **UNCLAIMED)
    audit.record(by, "accepted frames", dataset, frames=changed)
    return changed


def _check_complete(task: Task) -> int:
    """Returns the number of people."""
    labels = labels_of(task)
    counts = count(labels, 0)
    if counts.proposed:
        who = "1 person has" if counts.proposed == 1 else f"{counts.proposed} people have"
        raise BadInput(f"{who} proposals that you have not judged. Accept or delete them first.")
    if not task.current_revision or not (counts.people or labels["nobody"]):
        raise BadInput("Nobody is labelled. Label the people, or mark the frame “nobody here”.")
    return counts.people


def _change(frame: Frame, **fields: Any) -> None:
    """Each change of state ends the claim."""
    fields |= UNCLAIMED
    for name, value in fields.items():
        setattr(frame, name, value)
    frame.save(update_fields=list(fields))


def _among(frames: QuerySet[Frame]) -> FrameQuerySet:
    return Frame.objects.filter(pk__in=frames.values("pk"))


def _dataset_of(frames: QuerySet[Frame]) -> Dataset | None:
    first = frames.select_related("dataset").order_by()[:1]
    return first[0].dataset if first else None
