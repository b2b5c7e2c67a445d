"""A dataset's captions, as training and exports take them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, OuterRef, QuerySet, Value, When

from annotation.captions.models import VOUCHED_FOR, CaptionLabel
from annotation.models import Dataset, Frame
from annotation.rows import Row, Standing

STANDINGS: tuple[Standing, ...] = ("accepted", "unreviewed", "model")


def captioned(dataset: Dataset) -> QuerySet[Frame]:
    """The frames with a caption that a person wrote or accepted."""
    by_people = CaptionLabel.objects.exclude(origin=CaptionLabel.Origin.MODEL, accepted=False)
    return dataset.frames.filter(Exists(by_people.filter(frame=OuterRef("pk"))))


def captioned_frames(dataset: Dataset) -> Iterator[tuple[Frame, dict[str, Any], Standing]]:
    """Each frame with its best-vouched-for captions alone, so a doubtful one never rides on a good one."""
    rank = Case(When(VOUCHED_FOR, then=0), When(origin=CaptionLabel.Origin.MODEL, then=2), default=Value(1))
    captions = CaptionLabel.objects.filter(frame__dataset=dataset).annotate(rank=rank)
    found: dict[int, list[tuple[int, str, Any]]] = defaultdict(list)
    for frame_id, place, text, scene in captions.values_list("frame", "rank", "text", "scene"):
        found[frame_id].append((place, text, scene))
    frames = dataset.frames.filter(pk__in=captions.values("frame")).select_related("dataset", "camera__site")
    for frame in frames.order_by("place", "pk"):
        if own := found.get(frame.pk):
            best = min(place for place, _, _ in own)
            label: dict[str, Any] = {"captions": [text for place, text, _ in own if place == best]}
            if scene := next((scene for _, _, scene in own if scene), None):
                label["scene"] = scene
            yield frame, label, STANDINGS[best]


def rows(dataset: Dataset) -> Iterator[Row]:
    from annotation.people import row_of

    return (row_of(*one) for one in captioned_frames(dataset))
