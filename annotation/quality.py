"""Scoring blind tasks: against a gold frame's answer, or against the frame's first annotator."""

from collections.abc import Iterable
from typing import NamedTuple

from annotation.history import read
from annotation.models import Task
from vision.labels import Labels, to_people, without_proposals


class Pair(NamedTuple):
    first: Task | None  # None where the reference is a gold answer
    reference: Labels
    own: Labels


def pair_of(task: Task) -> Pair | None:
    """What a blind task is compared with. None if the frame's first annotator is no longer its author."""
    frame, first = task.frame, None
    if task.kind == Task.Kind.SECOND:
        first = frame.tasks.filter(kind=Task.Kind.LABEL, user=frame.author_id, revision__gt=0).first()
        if not first:
            return None
    # The first annotator's labels count as submitted: what a lead then mended is not theirs.
    reference = read(frame, first.revision if first else frame.revision)
    return Pair(first, without_proposals(reference), without_proposals(read(frame, task.revision, task)))


def rescore(tasks: Iterable[Task]) -> None:
    for task in tasks:
        if task.submitted_at and (pair := pair_of(task)):
            scored = [task.pk, pair.first.pk] if pair.first else [task.pk]
            Task.objects.filter(pk__in=scored).update(agreement=_score(pair, task.frame.dataset.min_box_px))


def _score(pair: Pair, min_box_px: int) -> float:
    from vision.metrics.agreement import agreement

    reference, own = to_people(pair.reference, min_box_px), to_people(pair.own, min_box_px)
    return agreement(reference, own, first_is_answer=pair.first is None)
