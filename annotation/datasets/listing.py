"""Finding frames in a dataset of any size."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from rest_framework import serializers

from accounts.models import User
from annotation.models import Dataset, Frame, FrameQuerySet
from annotation.roles import LABEL
from annotation.serializers import whole
from annotation.trajectories.models import Trajectory
from footage.models import Camera, Recording
from footage.names import name_key

NONE = "none"
MARKS = {
    "duplicate": ("Near-duplicates", Q(duplicate_of__isnull=False)),
    "distinct": ("Without near-duplicates", Q(duplicate_of=None)),
    "gold": ("Gold", Q(gold=True)),
    "proposed": ("With proposals", Q(proposed_count__gt=0)),
    "small": ("With small boxes", Q(small_count__gt=0)),
    "nobody": ("Nobody here", Q(nobody=True)),
}
ID_OR_NONE = rf"^([0-9]{{1,15}}|{NONE})$"


class FrameFilterSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, max_length=255, help_text="Any part of it.")
    state = serializers.ChoiceField(Frame.State.choices, required=False)
    camera = serializers.RegexField(ID_OR_NONE, required=False, help_text="An id, or “none”.")
    assignee = serializers.RegexField(ID_OR_NONE, required=False, help_text="A person's id, or “none”.")
    split = serializers.ChoiceField([*Frame.Split.values, NONE], required=False)
    mark = serializers.ChoiceField(list(MARKS), required=False)
    recording = whole(required=False)
    like = whole(required=False, help_text="A frame's id: gives that frame and its near-duplicates.")


class Menu(NamedTuple):
    name: str
    label: str
    options: list[tuple[str, str]]
    chosen: str


def filtered(dataset: Dataset, wanted: dict[str, Any]) -> FrameQuerySet:
    """In the dataset's order. `wanted` is what FrameFilterSerializer has checked."""
    frames = Frame.objects.filter(dataset=dataset)
    fields = {"state": "state", "camera": "camera", "assignee": "assigned_to", "recording": "recording"}
    for name, value in wanted.items():
        if name in fields:
            frames = frames.filter(**{fields[name]: None if value == NONE else value})
    if "split" in wanted:
        frames = frames.filter(split=wanted["split"].replace(NONE, ""))
    if "mark" in wanted:
        frames = frames.filter(MARKS[wanted["mark"]][1])
    if "name" in wanted:
        frames = frames.filter(pk__in=dataset.frames.filter(key__contains=name_key(wanted["name"])))
    if "like" in wanted:
        frames = frames.filter(Q(pk=wanted["like"]) | Q(duplicate_of=wanted["like"]))
    return frames.order_by("place", "pk")


def in_full(ids: list[int]) -> list[Frame]:
    """A page is found as ids, which an index holds, so that the rows before it are never read."""
    frames = Frame.objects.select_related("camera__site", "assigned_to").defer("signature").in_bulk(ids)
    return [frames[pk] for pk in ids if pk in frames]


def cameras_in(dataset: Dataset) -> list[Camera]:
    return list(
        Camera.objects.filter(Exists(dataset.frames.filter(camera=OuterRef("pk")))).select_related("site")
    )


def annotators() -> list[User]:
    return [user for user in User.objects.filter(is_active=True) if user.has_role(*LABEL)]


def menus(dataset: Dataset, wanted: dict[str, Any]) -> list[Menu]:
    cameras = cameras_in(dataset)
    one_site = len({camera.site_id for camera in cameras}) < 2
    named = [(str(camera.pk), camera.name if one_site else f"{camera.site}/{camera}") for camera in cameras]
    assignees = User.objects.filter(Exists(dataset.frames.filter(assigned_to=OuterRef("pk"))))
    options: dict[str, tuple[str, list[Any]]] = {
        "state": ("Any state", Frame.State.choices),
        "camera": ("Any camera", [*named, (NONE, "No camera")]),
        "split": ("Any split", [*Frame.Split.choices, (NONE, "No split")]),
        "assignee": (
            "Any assignee",
            [*((str(user.pk), str(user)) for user in assignees), (NONE, "Not assigned")],
        ),
        "mark": ("All frames", [(mark, label) for mark, (label, _) in MARKS.items()]),
    }
    return [Menu(name, label, listed, wanted.get(name, "")) for name, (label, listed) in options.items()]


def with_covers(datasets: QuerySet[Dataset]) -> QuerySet[Any]:
    first = Frame.objects.filter(dataset=OuterRef("pk")).order_by("place", "pk")[:1]
    return datasets.annotate(cover_id=Subquery(first.values("pk")), cover=Subquery(first.values("image")))


def trajectory_totals(datasets: Iterable[Dataset]) -> dict[int, dict[str, Any]]:
    """By the id of each dataset that has trajectories."""
    counted = Trajectory.objects.filter(dataset__in=list(datasets)).values("dataset").order_by()
    found = counted.annotate(trajectories=Count("pk"), marked=Count("pk", filter=~Q(direction="")))
    return {row["dataset"]: dict(row) for row in found}


def frames_by_recording(dataset: Dataset, recordings: list[Recording]) -> dict[int | None, int]:
    counts = dataset.frames.filter(recording__in=recordings).values_list("recording").annotate(Count("pk"))
    return dict(counts.order_by())
