"""The one form of a frame's labels: as stored, as sent to the editor, and as formats read and write them."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from vision.errors import BadInput

if TYPE_CHECKING:
    from vision.people import People

Part = Literal["body", "head_shoulder", "head"]
Mark = Literal["body", "head_shoulder", "head", "point"]
Origin = Literal["drawn", "accepted", "imported", "model"]
Xyxy = list[float]

PARTS: tuple[Part, ...] = ("body", "head_shoulder", "head")
MARKS: tuple[Mark, ...] = (*PARTS, "point")
ORIGINS: tuple[Origin, ...] = ("drawn", "accepted", "imported", "model")
WORDS = {"body": "body box", "head_shoulder": "head-shoulder box", "head": "head box", "point": "head point"}

MIN_BOX_PX = 30
MAX_PEOPLE = 20_000
MAX_IGNORED = 1_000
MAX_ID_LENGTH = 40
MAX_WHOLE = 2**53  # JavaScript holds no larger whole number exactly.
ROUNDING_PX = 0.015  # What rounding both edges to 0.01 px can take from a side.


class Person(TypedDict):
    id: int | str
    body: Xyxy | None
    head_shoulder: Xyxy | None
    head: Xyxy | None
    point: list[float] | None
    occluded: bool
    track: int | None
    origins: dict[Mark, Origin]


class Labels(TypedDict):
    people: list[Person]
    ignored: list[Xyxy]
    nobody: bool


class Counts(NamedTuple):
    people: int
    boxes: int
    small: int
    proposed: int  # people with a mark that a model alone proposed; such marks are in no other count


def no_labels() -> Labels:
    return {"people": [], "ignored": [], "nobody": False}


def clean(labels: Any, size: tuple[int, int], origin: Origin = "drawn") -> Labels:
    """Labels from anywhere, checked, with every key present and numbers rounded to 0.01 px.

    A mark that names no origin gets `origin`. The size rule is `check_sizes`, since imports are exempt.
    """
    _check_keys(labels, Labels.__required_keys__, "The labels")
    people = _list(labels.get("people", []), MAX_PEOPLE, "people")
    ignored = _list(labels.get("ignored", []), MAX_IGNORED, "ignored regions")
    cleaned: Labels = {
        "people": [_person(person, number, size, origin) for number, person in enumerate(people, 1)],
        "ignored": [_numbered(_box, box, size, f"Ignored region {n}") for n, box in enumerate(ignored, 1)],
        "nobody": _flag(labels.get("nobody", False), "“nobody”"),
    }
    if len({str(person["id"]) for person in cleaned["people"]}) < len(people):
        raise BadInput("Two people have the same id.")
    if cleaned["nobody"] and without_proposals(cleaned)["people"]:
        raise BadInput("A frame cannot be marked “nobody here” and have people.")
    return cleaned


def longer_side(xyxy: Xyxy) -> float:
    return max(xyxy[2] - xyxy[0], xyxy[3] - xyxy[1])


def is_small(xyxy: Xyxy, min_box_px: float) -> bool:
    """The size rule: a box's longer side, in frame pixels, must reach the dataset's limit."""
    return longer_side(xyxy) < min_box_px - ROUNDING_PX


def why_small(part: Part, xyxy: Xyxy, min_box_px: float) -> str:
    return (
        f"the {WORDS[part]} is {round(longer_side(xyxy), 2):g} px on its longer side, under this dataset's"
        f" limit of {min_box_px:g} px, below which a detector cannot learn from it"
    )


def boxes_of(labels: Labels) -> Iterator[tuple[Person, Part, Xyxy]]:
    return ((person, part, box) for person in labels["people"] for part in PARTS if (box := person[part]))


def small_boxes(labels: Labels, min_box_px: float) -> list[tuple[Person, Part, Xyxy]]:
    """The boxes under the limit, other than proposals."""
    return [
        (person, part, box)
        for person, part, box in boxes_of(labels)
        if is_small(box, min_box_px) and person["origins"][part] != "model"
    ]


def check_sizes(labels: Labels, min_box_px: float, earlier: Iterable[Labels] = ()) -> None:
    """Refuses a box under the limit, unless `earlier` labels had it: it may be moved, but not resized."""
    if not (small := small_boxes(labels, min_box_px)):
        return
    had = [found for old in earlier for found in small_boxes(old, min_box_px)]
    places = {tuple(box) for _, _, box in had}
    sides = {(person["id"], part): longer_side(box) for person, part, box in had}
    for person, part, box in small:
        side = sides.get((person["id"], part), float("inf"))
        if tuple(box) not in places and abs(side - longer_side(box)) > 2 * ROUNDING_PX:
            number = labels["people"].index(person) + 1
            raise BadInput(f"Person {number}: {why_small(part, box, min_box_px)}. Use a head point instead.")


def without_proposals(labels: Labels) -> Labels:
    """What a person drew, accepted or imported."""
    people = []
    for person in labels["people"]:
        if "model" in person["origins"].values():
            origins = person["origins"]
            person = {**person, "origins": {}}
            for mark, origin in origins.items():
                if origin == "model":
                    person[mark] = None
                else:
                    person["origins"][mark] = origin
        if person["origins"]:
            people.append(person)
    return {**labels, "people": people}


def with_origin(labels: Labels, origin: Origin) -> Labels:
    people: list[Person] = [
        {**person, "origins": dict.fromkeys(person["origins"], origin)} for person in labels["people"]
    ]
    return {**labels, "people": people}


def count(labels: Labels, min_box_px: float) -> Counts:
    confirmed = without_proposals(labels)
    boxes = [box for _, _, box in boxes_of(confirmed)]
    return Counts(
        people=len(confirmed["people"]),
        boxes=len(boxes),
        small=sum(is_small(box, min_box_px) for box in boxes),
        proposed=sum("model" in person["origins"].values() for person in labels["people"]),
    )


def head_points(labels: Labels) -> list[list[float]]:
    """Where each person's head is: the head box's centre, else the point, else derived from a larger box."""
    return to_people(labels, 0, with_model=True).heads_xy.tolist()


def to_people(labels: Labels, min_box_px: float, with_model: bool = False) -> "People":
    """For training and scoring. A box under the limit still places its head, but is itself unknown."""
    import numpy as np

    from vision.boxes import BODY, HEAD, HEAD_SHOULDER, heads_of
    from vision.people import People

    people = (labels if with_model else without_proposals(labels))["people"]
    unknown = [np.nan] * 4
    parts = np.array([[person[part] or unknown for part in PARTS] for person in people], float)
    parts = parts.reshape(-1, 3, 4)
    points = np.array([person["point"] or unknown[:2] for person in people], float).reshape(-1, 2)
    heads = heads_of(HEAD, parts[:, HEAD])
    derived = (heads_of(part, parts[:, part]) for part in (HEAD_SHOULDER, BODY))
    for fallback in (points, *derived):
        heads = np.where(np.isnan(heads), fallback, heads)
    for row, person in enumerate(people):
        for column, part in enumerate(PARTS):
            if (box := person[part]) and is_small(box, min_box_px):
                parts[row, column] = np.nan
    return People(heads, parts, np.array(labels["ignored"], float).reshape(-1, 4))


def _person(given: Any, number: int, size: tuple[int, int], origin: Origin) -> Person:
    who = f"Person {number}"
    _check_keys(given, Person.__required_keys__, who)
    name, track, origins = given.get("id", number), given.get("track"), given.get("origins", {})
    if not (_is_whole(name) or (type(name) is str and 0 < len(name) <= MAX_ID_LENGTH and name.isprintable())):
        raise BadInput(f"{who}: the id must be a whole number, or text of up to {MAX_ID_LENGTH} characters.")
    if track is not None and not _is_whole(track):
        raise BadInput(f"{who}: the track must be a whole number or null.")
    if not isinstance(origins, dict):
        raise BadInput(f"{who}: the origins must be an object.")
    person: Person = {
        "id": name,
        "body": None,
        "head_shoulder": None,
        "head": None,
        "point": None,
        "occluded": _flag(given.get("occluded", False), f"{who}: “occluded”"),
        "track": track,
        "origins": {},
    }
    for mark in MARKS:
        if (numbers := given.get(mark)) is None:
            continue
        person[mark] = _numbered(
            _point if mark == "point" else _box, numbers, size, f"{who}: the {WORDS[mark]}"
        )
        if (came := origins.get(mark, origin)) not in ORIGINS:
            raise BadInput(f"{who}: the origin of the {WORDS[mark]} must be one of {', '.join(ORIGINS)}.")
        person["origins"][mark] = came
    if not person["origins"]:
        raise BadInput(f"{who} has neither a box nor a head point.")
    return person


def _numbered(read: Any, numbers: Any, size: tuple[int, int], what: str) -> list[float]:
    try:
        return read(numbers, size)
    except BadInput as problem:
        raise BadInput(f"{what} {problem}".format(size=f"{size[0]}x{size[1]}")) from None


def _point(xy: Any, size: tuple[int, int]) -> list[float]:
    if not isinstance(xy, list | tuple) or len(xy) != 2:
        raise BadInput("must be two numbers: x, y.")
    return [_coordinate(xy[0], size[0]), _coordinate(xy[1], size[1])]


def _box(xyxy: Any, size: tuple[int, int]) -> Xyxy:
    if not isinstance(xyxy, list | tuple) or len(xyxy) != 4:
        raise BadInput("must be four numbers: x1, y1, x2, y2.")
    (x1, y1, x2, y2), (width, height) = xyxy, size
    box = [_coordinate(x1, width), _coordinate(y1, height), _coordinate(x2, width), _coordinate(y2, height)]
    if box[2] <= box[0] or box[3] <= box[1]:
        raise BadInput("must have a positive width and height.")
    return box


def _coordinate(value: Any, limit: int) -> float:
    if not isinstance(value, float) and type(value) is not int:
        raise BadInput("holds something that is not a number.")
    if 0 <= value <= limit:
        return int(value * 100 + 0.5) / 100
    if -ROUNDING_PX <= value <= limit + ROUNDING_PX:
        return 0.0 if value < 0 else float(limit)
    if isinstance(value, float) and not math.isfinite(value):
        raise BadInput("holds a number that is not finite.")
    raise BadInput("lies outside the frame, which is {size}.")


def _is_whole(value: Any) -> bool:
    return type(value) is int and abs(value) < MAX_WHOLE


def _flag(value: Any, what: str) -> bool:
    if not isinstance(value, bool):
        raise BadInput(f"{what} must be true or false.")
    return value


def _list(values: Any, limit: int, what: str) -> list[Any]:
    if not isinstance(values, list):
        raise BadInput(f"The {what} must be a list.")
    if len(values) > limit:
        raise BadInput(f"A frame holds at most {limit:,} {what}; this one has {len(values):,}.")
    return values


def _check_keys(given: Any, keys: frozenset[str], what: str) -> None:
    if not isinstance(given, dict):
        raise BadInput(f"{what} must be an object.")
    # A misspelt key would otherwise drop its boxes without a word.
    if not given.keys() <= keys:
        strange = ascii(str(min(given.keys() - keys, key=str))[:40])
        raise BadInput(f"{what}: {strange} is not one of the keys {', '.join(sorted(keys))}.")
