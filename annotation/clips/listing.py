"""Finding and counting clips."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Min, Q, Sum

from annotation.clips.models import Clip, ClipQuerySet
from annotation.models import Dataset
from footage.names import name_key

LABELS = {
    "fight": ("Fights", Q(fight=True)),
    "calm": ("No fight", Q(fight=False)),
    "unreviewed": ("To review", Q(fight__isnull=False, accepted=False)),
    "unlabelled": ("To label", Q(fight=None)),
}


def filtered(dataset: Dataset, wanted: dict[str, Any]) -> ClipQuerySet:
    clips = Clip.objects.filter(dataset=dataset).select_related("labelled_by")
    if "label" in wanted:
        clips = clips.filter(LABELS[wanted["label"]][1])
    if "split" in wanted:
        clips = clips.filter(split=wanted["split"].replace("none", ""))
    return clips.filter(key__contains=name_key(wanted["name"])) if "name" in wanted else clips


def totals(datasets: Iterable[Dataset]) -> dict[int, dict[str, Any]]:
    """By the id of each dataset that has clips."""
    counted = Clip.objects.filter(dataset__in=list(datasets)).values("dataset").order_by()
    found = counted.annotate(
        clips=Count("pk"),
        seconds=Sum("duration_s"),
        sources=Count("group", distinct=True, filter=~Q(group="")),
        without_source=Count("pk", filter=Q(group="")),
        cover=Min("pk", filter=~Q(picture="")),
        **{f"{name}_count": Count("pk", filter=chosen) for name, (_, chosen) in LABELS.items()},
    )
    return {row["dataset"]: dict(row) for row in found}
