"""Reading and writing revisions and proposals. Callers that write hold a transaction.

The current revision is stored whole. An earlier one is stored as its difference from the next.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from accounts.models import User
from annotation.creating import BATCH, clean_import, set_counts
from annotation.models import Dataset, Frame, Proposal, Revision, Task
from annotation.packing import pack, unpack
from vision.labels import Labels, count, no_labels, without_proposals

WHOLE_EVERY = 50  # bounds the chain of differences that reading an old revision follows
COUNTS = ["people_count", "box_count", "small_count", "proposed_count", "nobody"]


def revisions_of(frame: Frame, blind_task: Task | None = None) -> QuerySet[Revision]:
    return Revision.objects.filter(frame=frame, blind_task=blind_task)


def read(frame: Frame, number: int, blind_task: Task | None = None) -> Labels:
    if not number:
        return no_labels()
    block = revisions_of(frame, blind_task).filter(number__range=(number, _last_of_block(number)))
    stored = {row[0]: row[1:] for row in block.values_list("number", "against", "data")}
    chain = [stored[number]]
    while (against := chain[-1][0]) is not None:
        chain.append(stored[against])
    labels = unpack(chain.pop()[1])
    for _, data in reversed(chain):
        labels = unpack(data, labels)
    return labels


def write(
    frame: Frame,
    labels: Labels,
    kind: Revision.Kind,
    by: User | None,
    blind_task: Task | None = None,
    save_id: str = "",
    replaced: Labels | None = None,
) -> int:
    """Adds a revision, which becomes the current one unless it lost a conflict.

    `replaced` is the current revision's labels, if the caller has read them.
    """
    revisions = revisions_of(frame, blind_task)
    number = (revisions.aggregate(last=Max("number"))["last"] or 0) + 1
    Revision.objects.create(
        frame=frame,
        blind_task=blind_task,
        number=number,
        kind=kind,
        author=by,
        save_id=save_id,
        people_count=len(without_proposals(labels)["people"]),
        data=pack(labels),
    )
    if kind == Revision.Kind.CONFLICT:
        return number
    owner = blind_task or frame
    if owner.revision and number <= _last_of_block(owner.revision):
        difference = pack(replaced or read(frame, owner.revision, blind_task), labels)
        # Imports stay whole, because each later save of their frame reads them.
        shrinking = revisions.filter(number=owner.revision).exclude(kind=Revision.Kind.IMPORTED)
        shrinking.update(data=difference, against=number)
    owner.revision = number
    if blind_task:
        blind_task.save(update_fields=["revision"])
    else:
        set_counts(frame, labels)
        frame.save(update_fields=["revision", *COUNTS])
    return number


def current_labels(frames: Iterable[Frame]) -> dict[int, Labels]:
    """By frame id, in any state and with any proposals. A frame that has neither is left out."""
    found: dict[int, Labels] = {}
    for batch in batches(frames):
        ids = [frame.pk for frame in batch]
        current = Revision.objects.filter(frame__in=ids, blind_task=None, number=F("frame__revision"))
        untouched = Proposal.objects.filter(frame__in=ids, frame__revision=0)
        rows = current.values_list("frame", "data").union(untouched.values_list("frame", "data"), all=True)
        found |= {frame_id: unpack(data) for frame_id, data in rows}
    return found


def batches(frames: Iterable[Frame]) -> Iterator[list[Frame]]:
    remaining = iter(frames)
    while batch := list(islice(remaining, BATCH)):
        yield batch


@transaction.atomic
def propose(frame: Frame, labels: Labels, source: str) -> None:
    """Replaces the frame's proposals. Whatever a person has saved stays as it is."""
    proposals = clean_import(frame, labels, model=source or "model")
    made = {"source": source[:200], "data": pack(proposals), "made_at": timezone.now()}
    Proposal.objects.update_or_create(frame=frame, defaults=made)
    Frame.objects.filter(pk=frame.pk, revision=0).update(proposed_count=len(proposals["people"]))


def recount(dataset: Dataset) -> None:
    """Brings the counts of small boxes into line with a changed limit."""
    ids = list(dataset.frames.filter(box_count__gt=0).values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            frames = list(Frame.objects.filter(pk__in=ids[start : start + BATCH]).only("small_count"))
            labels = current_labels(frames)
            for frame in frames:
                if (small := count(labels[frame.pk], dataset.min_box_px).small) != frame.small_count:
                    Frame.objects.filter(pk=frame.pk).update(small_count=small)


def _last_of_block(number: int) -> int:
    return number + -number % WHOLE_EVERY
