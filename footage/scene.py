"""A camera's scene: its lines, zones and ignored areas, checked and saved as a whole."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count, groupby
from typing import Any, NamedTuple

from django.db import transaction

from accounts import audit
from accounts.models import User
from footage import signals
from footage.geometry import Point, area_fault, line_fault
from footage.models import Camera
from footage.names import name_key, tidy
from vision.errors import BadInput

MAX_SHAPES = 32

Drawn = Mapping[str, Any]  # points, and optionally id and name


class Kind(NamedTuple):
    word: str
    fault: Callable[[Sequence[Point]], str | None]


KINDS = {
    "lines": Kind("line", line_fault),
    "zones": Kind("zone", area_fault),
    "ignored_areas": Kind("ignored area", area_fault),
}


class StaleScene(BadInput):
    """The scene was saved by someone else since this copy of it was read."""


def scene_of(camera: Camera) -> dict[str, Any]:
    """As the API gives it and the scripts draw it."""
    shapes = {kind: list(getattr(camera, kind).values("id", "name", "points")) for kind in KINDS}
    return {"revision": camera.scene_revision, **shapes}


@transaction.atomic
def save_scene(
    camera: Camera,
    by: User | None = None,
    *,
    revision: int | None = None,
    announce: bool = True,
    **shapes: Sequence[Drawn],
) -> None:
    """Replaces each kind of shape that is given. A shape with an id keeps it, and so keeps its results."""
    camera.refresh_from_db(fields=["scene_revision"], from_queryset=Camera.objects.select_for_update())
    if revision not in (None, camera.scene_revision):
        raise StaleScene("Someone else has changed this camera's lines and zones since you opened them.")
    before = scene_of(camera)
    for kind, drawn in shapes.items():
        _replace(camera, kind, drawn)
    after = scene_of(camera)
    if after == before:
        return
    camera.scene_revision += 1
    camera.save(update_fields=["scene_revision"])
    audit.record(by, "changed lines and zones", camera, **{kind: len(after[kind]) for kind in KINDS})
    if announce and _geometry(after) != _geometry(before):
        signals.scene_changed.send(Camera, camera=camera, by=by)


def _replace(camera: Camera, kind: str, drawn: Sequence[Drawn]) -> None:
    word, fault_of = KINDS[kind]
    if len(drawn) > MAX_SHAPES:
        raise BadInput(f"A camera can have up to {MAX_SHAPES} {word}s, and this makes {len(drawn)}.")
    rows = getattr(camera, kind)
    unused = {row.pk: row for row in rows.all()}
    for shape, name in zip(drawn, _names(drawn, word), strict=True):
        points = [[round(float(share), 6) for share in point] for point in shape["points"]]
        if word != "line":
            points = _corners(points)
        if fault := fault_of(points):
            raise BadInput(f"The {word} “{name}” {fault}.")
        row = rows.model(camera=camera) if shape.get("id") is None else unused.pop(shape["id"], None)
        if row is None:
            raise BadInput(f"The {word} “{name}” has an id that is repeated, or is not this camera's.")
        if (row.name, row.points) != (name, points):
            row.name, row.points = name, points
            row.save()
    rows.filter(pk__in=unused).delete()


def _names(drawn: Sequence[Drawn], word: str) -> list[str]:
    given = [tidy(shape.get("name") or "") for shape in drawn]
    keys = [name_key(name) for name in given]
    for name, key in zip(given, keys, strict=True):
        if name and keys.count(key) > 1:
            raise BadInput(f"Two {word}s are called “{name}”. Give each its own name.")
    spare = (f"{word} {number}".capitalize() for number in count(1) if f"{word} {number}" not in keys)
    return [name or next(spare) for name in given]


def _corners(points: list[list[float]]) -> list[list[float]]:
    """Without the repeats that a double click makes, or that other tools close a ring with."""
    corners = [point for point, _ in groupby(points)]
    return corners[:-1] if corners[:1] == corners[-1:] else corners


def _geometry(scene: dict[str, Any]) -> list[tuple[str, int, list[Point]]]:
    return [(kind, shape["id"], shape["points"]) for kind in KINDS for shape in scene[kind]]
