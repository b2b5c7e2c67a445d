"""A camera's scene: its lines, zones, ignored areas and ground rectangle, checked and saved as a whole."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count, groupby
from typing import Any, NamedTuple

from django.db import transaction

from accounts import audit
from accounts.models import User
from footage import signals
from footage.geometry import Point, area_fault, line_fault
from footage.ground import MAX_AREA_M2, MIN_AREA_M2, floor_area, ground_fault
from footage.models import Camera, Zone
from footage.names import name_key, tidy
from vision.errors import BadInput

MAX_SHAPES = 32
MAX_LIMIT = 100_000

Drawn = Mapping[str, Any]  # points, and optionally id, name and its kind's settings


class Kind(NamedTuple):
    word: str
    fault: Callable[[Sequence[Point]], str | None]
    settings: tuple[str, ...] = ()


KINDS = {
    "lines": Kind("line", line_fault),
    "zones": Kind("zone", area_fault, ("limit", "area_m2", "use")),
    "ignored_areas": Kind("ignored area", area_fault),
}


class StaleScene(BadInput):
    """The scene was saved by someone else since this copy of it was read."""


def scene_of(camera: Camera) -> dict[str, Any]:
    """As the API gives it and the scripts draw it."""
    shapes = {
        name: list(getattr(camera, name).values("id", "name", "points", *kind.settings))
        for name, kind in KINDS.items()
    }
    for zone in shapes["zones"]:
        zone["floor_m2"] = zone["area_m2"] or (camera.ground and floor_area(zone["points"], camera.ground))
    return {"revision": camera.scene_revision, **shapes, "ground": camera.ground}


def effect_of(scene: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """What results depend on, which names do not."""
    facts = ("id", "points", "limit", "floor_m2", "use")
    return [(kind, *map(shape.get, facts)) for kind in KINDS for shape in scene[kind]]


@transaction.atomic
def save_scene(
    camera: Camera,
    by: User | None = None,
    *,
    revision: int | None = None,
    announce: bool = True,
    **shapes: Any,
) -> None:
    """Replaces each kind of shape that is given. A shape with an id keeps it, and so keeps its results."""
    camera.refresh_from_db(
        fields=["scene_revision", "ground"], from_queryset=Camera.objects.select_for_update()
    )
    if revision not in (None, camera.scene_revision):
        raise StaleScene("Someone else has changed this camera's lines and zones since you opened them.")
    before = scene_of(camera)
    if "ground" in shapes:
        camera.ground = _checked_ground(shapes.pop("ground"))
    for kind, drawn in shapes.items():
        _replace(camera, kind, drawn)
    after = scene_of(camera)
    for zone in after["zones"]:
        _check_zone(zone, calibrated=bool(camera.ground))
    if after == before:
        return
    camera.scene_revision += 1
    camera.save(update_fields=["scene_revision", "ground"])
    audit.record(by, "changed lines and zones", camera, **{kind: len(after[kind]) for kind in KINDS})
    if announce and effect_of(after) != effect_of(before):
        signals.scene_changed.send(Camera, camera=camera, by=by)
    former_names = {zone["id"]: zone["name"] for zone in before["zones"]}
    if any(former_names.get(zone["id"], zone["name"]) != zone["name"] for zone in after["zones"]):
        signals.names_changed.send(Camera, camera=camera, by=by)


def _checked_ground(drawn: Drawn | None) -> Drawn | None:
    if drawn is None:
        return None
    sides = {side: drawn.get(side) for side in ("width_m", "length_m")}
    ground = {"points": _corners(_rounded(drawn["points"])), **sides}
    if fault := ground_fault(ground):
        raise BadInput(f"The ground rectangle {fault}.")
    return ground


def _check_zone(zone: Drawn, calibrated: bool) -> None:
    if calibrated and zone["floor_m2"] is None:
        raise BadInput(
            f"The zone “{zone['name']}” reaches the horizon of the ground rectangle. "
            "Draw it on the floor alone, type in its area, or correct the rectangle."
        )


def _settings_fault(shape: Drawn) -> str | None:
    limit, area = shape.get("limit"), shape.get("area_m2")
    if limit is not None and not (1 <= limit <= MAX_LIMIT and limit % 1 == 0):
        return f"needs a limit that is a whole number of people from 1 to {MAX_LIMIT:,}, or none"
    if area is not None and not MIN_AREA_M2 <= area <= MAX_AREA_M2:
        return f"needs an area from {MIN_AREA_M2} to {MAX_AREA_M2:,} square metres, or none"
    if shape.get("use", Zone.Use.WALKWAY) not in Zone.Use.values:
        return f"must be used as one of {', '.join(Zone.Use.values)}"
    return None


def _replace(camera: Camera, kind: str, drawn: Sequence[Drawn]) -> None:
    word, fault_of, settings = KINDS[kind]
    if len(drawn) > MAX_SHAPES:
        raise BadInput(f"A camera can have up to {MAX_SHAPES} {word}s, and this makes {len(drawn)}.")
    rows = getattr(camera, kind)
    unused = {row.pk: row for row in rows.all()}
    for shape, name in zip(drawn, _names(drawn, word), strict=True):
        points = _rounded(shape["points"])
        if word != "line":
            points = _corners(points)
        if fault := fault_of(points) or _settings_fault(shape):
            raise BadInput(f"The {word} “{name}” {fault}.")
        row = rows.model(camera=camera) if shape.get("id") is None else unused.pop(shape["id"], None)
        if row is None:
            raise BadInput(f"The {word} “{name}” has an id that is repeated, or is not this camera's.")
        wanted = {"name": name, "points": points} | {key: shape[key] for key in settings if key in shape}
        if any(getattr(row, key) != value for key, value in wanted.items()):
            vars(row).update(wanted)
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


def _rounded(points: Sequence[Point]) -> list[list[float]]:
    return [[round(float(share), 6) for share in point] for point in points]


def _corners(points: list[list[float]]) -> list[list[float]]:
    """Without the repeats that a double click makes, or that other tools close a ring with."""
    corners = [point for point, _ in groupby(points)]
    return corners[:-1] if corners[:1] == corners[-1:] else corners
