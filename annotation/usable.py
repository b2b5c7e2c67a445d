"""The labels that exports and training may use."""

from collections.abc import Iterator

from django.db.models import QuerySet

from annotation.creating import BATCH
from annotation.history import current_labels
from annotation.models import Dataset, Frame
from vision.labels import Labels, without_proposals


def labelled_frames(
    dataset: Dataset, with_model: bool = False, frames: QuerySet[Frame] | None = None
) -> Iterator[tuple[Frame, Labels]]:
    """Submitted and accepted frames in order, with what people made of them; all, or those among `frames`.

    `with_model` adds the frames that still wait with a model's proposals.
    """
    usable = Frame.objects.labelled(with_model)
    chosen = usable.filter(dataset=dataset)
    if frames is not None:
        chosen = chosen.filter(pk__in=frames.values("pk"))
    ids = list(chosen.order_by("place", "pk").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = usable.filter(pk__in=ids[start : start + BATCH]).order_by("place", "pk")
        rows = list(batch.select_related("dataset", "camera__site"))
        labels = current_labels(rows)
        for frame in rows:
            if found := labels.get(frame.pk):
                yield frame, without_proposals(found) if frame.state in Frame.FINISHED else found
