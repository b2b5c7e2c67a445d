"""Turns a sheet into a frame's labels: classes mapped, boxes placed on the frame, and people joined."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, cast

from vision.errors import BadInput
from vision.formats.linking import link
from vision.formats.sheets import Action, Note, Shape, Sheet
from vision.labels import MARKS, Labels, Mark, Origin, Person, head_points, is_small

Size = tuple[float, float]
ROUNDING_PX = 1.001  # Tools differ by a pixel on where a picture starts and ends. That is no repair.
SAME_SHAPE = 0.02


class Target(NamedTuple):
    """The frame that labels go on."""

    size: tuple[int, int]
    source_size: Size
    min_box_px: float
    orientation: int = 1
    has_image: bool = True


Placed = tuple[Shape, Mark, list[float]]


def assemble(
    sheet: Sheet, targets: Mapping[str, str | None], frame: Target
) -> tuple[Labels | None, list[Note]]:
    """No labels where nothing is left, unless the file itself says that nobody is there."""
    work = _Assembly(sheet, frame)
    try:
        people = work.join(list(work.place(sheet.shapes, targets)))
    except BadInput as error:
        raise BadInput(f"{sheet.image}: {error}") from None
    ignored = [xy for _, xy in work.ignored]
    notes = work.notes + [sheet.note(action, why, shapes) for (action, why), shapes in work.remarks.items()]
    # A skipped row may have been a person, and an ignored region may cover a crowd.
    nobody = len(ignored) == len(sheet.shapes) and (sheet.nobody or (sheet.labelled and not ignored))
    if not (people or ignored or nobody):
        return None, notes
    return {"people": people, "ignored": ignored, "nobody": nobody}, notes


def outlines(sheet: Sheet, frame: Target) -> list[tuple[str, list[float]]]:
    """Each shape's class and its place on the frame, whatever the class is mapped to."""
    work = _Assembly(sheet, frame)
    placed = list(work.place(sheet.shapes, {shape.name: "body" for shape in sheet.shapes}))
    return [(shape.name, xy) for shape, _, xy in placed] + [("ignore", xy) for _, xy in work.ignored]


class _Assembly:
    def __init__(self, sheet: Sheet, frame: Target) -> None:
        self.sheet, self.frame = sheet, frame
        self.notes: list[Note] = []
        self.remarks: dict[tuple[Action, str], list[Shape]] = defaultdict(list)
        self.ignored: list[tuple[Shape, list[float]]] = []
        self.orientation = 1
        self.basis = self._basis()

    def _basis(self) -> Size:
        """The size of the picture that the file's numbers were measured on."""
        stated, actual = self.sheet.size, self.frame.source_size
        if stated and self.frame.orientation > 4 and stated == actual[::-1] != actual:
            self.orientation = self.frame.orientation
            why = "Its labels were drawn on the picture as stored, and were turned upright with it."
            self.notes.append(self.sheet.note("repaired", why))
        elif stated and stated != actual and self.frame.has_image and not self.sheet.in_shares:
            resized = abs(stated[0] * actual[1] / (stated[1] * actual[0]) - 1) < SAME_SHAPE
            sizes = "The file gives the size as {:g}x{:g}, but the image is {}x{}".format(*stated, *actual)
            outcome = "labels were scaled to it" if resized else "labels were taken as pixels of the image"
            self.notes.append(self.sheet.note("repaired", f"{sizes}, so the {outcome}."))
            stated = stated if resized else None
        return (1, 1) if self.sheet.in_shares else stated or actual

    def remark(self, action: Action, why: str, shape: Shape) -> None:
        self.remarks[action, why].append(shape)

    def place(self, shapes: list[Shape], targets: Mapping[str, str | None]) -> Iterator[Placed]:
        width, height = self.frame.size
        scale_x, scale_y = width / self.basis[0], height / self.basis[1]
        people = {name for name, target in targets.items() if target in MARKS and self.orientation == 1}
        for shape in shapes:
            # Counting sets have hundreds of thousands of points, and nearly all need nothing but scaling.
            if len(shape.xy) == 2 and shape.name in people and not (shape.skip or shape.region):
                x, y = shape.xy[0] * scale_x, shape.xy[1] * scale_y
                if 0 <= x <= width and 0 <= y <= height:
                    yield shape, "point", [x, y]
                    continue
            if placed := self._with_care(shape, targets.get(shape.name)):
                yield placed

    def _with_care(self, shape: Shape, target: str | None) -> Placed | None:
        if skip := shape.skip or _why_not(shape, target):
            self.remark("skipped", skip, shape)
            return None
        xy, repairs = self._on_frame(shape.xy)
        if not xy:
            self.remark("skipped", repairs[0], shape)
            return None
        for why in filter(None, (shape.repair, *repairs)):
            self.remark("repaired", why, shape)
        if shape.region or target == "ignore":
            self.ignored.append((shape, xy))
            return None
        mark = cast(Mark, target)
        if len(xy) == 4 and (mark == "point" or shape.unscored):
            if shape.unscored:
                self.remark(
                    "repaired", "Its flag is 0: the person counts, as a head point with no box.", shape
                )
            person = _person(1, [(shape, "head" if mark == "point" else mark, xy)])
            xy = head_points({"people": [person], "ignored": [], "nobody": False})[0]
        return shape, "point" if len(xy) == 2 else mark, xy

    def _on_frame(self, given: Sequence[float]) -> tuple[list[float], list[str]]:
        """In pixels of the frame, with the repairs that it took; or nothing, with the reason."""
        width, height = self.frame.size
        xs, ys = [x / self.basis[0] for x in given[::2]], [y / self.basis[1] for y in given[1::2]]
        repairs = ["Its corners were swapped."] if xs[0] > xs[-1] or ys[0] > ys[-1] else []
        if self.orientation > 4:
            xs, ys = (
                [1 - y for y in ys] if self.orientation in (6, 7) else ys,
                [1 - x for x in xs] if self.orientation in (7, 8) else xs,
            )
        x1, y1, x2, y2 = min(xs) * width, min(ys) * height, max(xs) * width, max(ys) * height
        beyond = max(-x1, -y1, x2 - width, y2 - height)
        box = [x1, y1, x2, y2]
        if beyond > 0:
            box = [min(max(value, 0), side) for value, side in zip(box, 2 * self.frame.size, strict=True)]
        box = [round(float(value), 2) for value in box]
        if len(given) == 2:
            if beyond > SAME_SHAPE * max(width, height) + ROUNDING_PX:
                return [], ["It lies outside the image."]
            return box[:2], ["It was moved inside the image."] if beyond > ROUNDING_PX else []
        if box[0] == box[2] or box[1] == box[3]:
            return [], [
                "It lies outside the image." if beyond > 0 and x1 < x2 and y1 < y2 else "It has no area."
            ]
        if beyond > ROUNDING_PX:
            repairs.append("It was cut off at the image's edge.")
        return box, repairs

    def join(self, placed: list[Placed]) -> list[Person]:
        groups: dict[Hashable, list[Placed]] = defaultdict(list)
        for one in placed:
            groups[one[0].group].append(one)
        loose = groups.pop(None, [])
        joined = []
        for group in map(self._without_stand_ins, groups.values()):
            # Some tools group a whole family, which is no help in telling its people apart.
            if len({mark for _, mark, _ in group}) < len(group):
                loose += group
            else:
                joined.append(group)
        marks = [mark for _, mark, _ in loose]
        if len(set(marks)) > 1:
            joined += [[loose[index] for index in one] for one in link(marks, [xy for _, _, xy in loose])]
        else:
            joined += [[one] for one in loose]
        limit = self.frame.min_box_px
        for shape, mark, xy in chain.from_iterable(joined):
            if mark != "point" and is_small(xy, limit):
                self.remark("small", f"Under {limit:g} px on its longer side: kept, marked small.", shape)
        return [_person(number, group) for number, group in enumerate(joined, 1)]

    def _without_stand_ins(self, group: list[Placed]) -> list[Placed]:
        firm = {mark for shape, mark, _ in group if not shape.stand_in}
        kept = []
        for shape, mark, xy in group:
            if shape.stand_in and mark in firm:
                self.remark("skipped", "Its person has another box of the same part.", shape)
            else:
                kept.append((shape, mark, xy))
        return kept


def _why_not(shape: Shape, target: str | None) -> str:
    if target is None:
        return f"Its class “{shape.name}” is not mapped to a part."
    if target == "skip":
        return f"Its class “{shape.name}” is set to be skipped."
    if len(shape.xy) == 2 and (target == "ignore" or shape.region):
        return "A point cannot be an ignored region."
    return ""


def _person(number: int, marks: list[Placed]) -> Person:
    origins: dict[Mark, Origin] = {}
    person: Person = {
        "id": number,
        "body": None,
        "head_shoulder": None,
        "head": None,
        "point": None,
        "occluded": False,
        "track": None,
        "origins": origins,
    }
    for shape, mark, xy in marks:
        person[mark], origins[mark] = xy, "imported"
        if shape.occluded:
            person["occluded"] = True
        if person["track"] is None:
            person["track"] = shape.track
    return person
