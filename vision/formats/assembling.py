"""Turns a sheet into a frame's labels: classes mapped, boxes placed on the frame, and people joined."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, cast

from vision.errors import BadInput
from vision.formats.linking import link
from vision.formats.sheets import Action, Note, Shape, Sheet
from vision.labels import MARKS, Labels, Mark, Person, head_points, is_small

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


class Placed(NamedTuple):
    shape: Shape
    mark: str
    xy: list[float]


def assemble(
    sheet: Sheet, targets: Mapping[str, str | None], frame: Target
) -> tuple[Labels | None, list[Note]]:
    """No labels where nothing is left, unless the file itself says that nobody is there."""
    work = _Assembly(sheet, frame)
    placed = [found for shape in sheet.shapes if (found := work.place(shape, targets.get(shape.name)))]
    try:
        people = work.join([one for one in placed if one.mark != "ignore"])
    except BadInput as error:
        raise BadInput(f"{sheet.image}: {error}") from None
    ignored = [one.xy for one in placed if one.mark == "ignore"]
    notes = work.notes + [sheet.note(action, why, shapes) for (action, why), shapes in work.remarks.items()]
    # A skipped row may have been a person, and an ignored region may cover a crowd.
    nobody = not people and (sheet.nobody or (sheet.labelled and not sheet.shapes))
    if not (people or ignored or nobody):
        return None, notes
    return {
        "people": people,
        "ignored": ignored,
        "nobody": nobody and len(placed) == len(sheet.shapes),
    }, notes


def outlines(sheet: Sheet, frame: Target) -> list[tuple[str, list[float]]]:
    """Each shape's class and its place on the frame, whatever the class is mapped to."""
    work = _Assembly(sheet, frame)
    placed = (work.place(shape, "body") for shape in sheet.shapes)
    return [("ignore" if one.shape.region else one.shape.name, one.xy) for one in placed if one]


class _Assembly:
    def __init__(self, sheet: Sheet, frame: Target) -> None:
        self.sheet, self.frame = sheet, frame
        self.notes: list[Note] = []
        self.remarks: dict[tuple[Action, str], list[Shape]] = defaultdict(list)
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

    def place(self, shape: Shape, target: str | None) -> Placed | None:
        if skip := shape.skip or _why_not(shape, target):
            self.remark("skipped", skip, shape)
            return None
        xy, repairs = self._on_frame(shape.xy)
        if not xy:
            self.remark("skipped", repairs[0], shape)
            return None
        mark = "ignore" if shape.region else "point" if len(xy) == 2 else str(target)
        if mark in MARKS and len(xy) == 4 and (mark == "point" or shape.unscored):
            if shape.unscored:
                repairs.append("Its flag is 0, so the person counts, as a head point with no box.")
            person = _person(1, [Placed(shape, "head" if mark == "point" else mark, xy)])
            mark, xy = "point", head_points({"people": [person], "ignored": [], "nobody": False})[0]
            xy = [round(value, 2) for value in xy]
        for why in filter(None, (shape.repair, *repairs)):
            self.remark("repaired", why, shape)
        return Placed(shape, mark, xy)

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
            groups[one.shape.group].append(one)
        loose = groups.pop(None, [])
        joined = []
        for group in map(self._without_stand_ins, groups.values()):
            # Some tools group a whole family, which is no help in telling its people apart.
            if len({one.mark for one in group}) < len(group):
                loose += group
            else:
                joined.append(group)
        linked = link([cast(Mark, one.mark) for one in loose], [one.xy for one in loose])
        joined += [[loose[index] for index in person] for person in sorted(linked, key=min)]
        limit = self.frame.min_box_px
        for one in (one for group in joined for one in group):
            if one.mark != "point" and is_small(one.xy, limit):
                self.remark("small", f"Under {limit:g} px on its longer side: kept, marked small.", one.shape)
        return [_person(number, group) for number, group in enumerate(joined, 1)]

    def _without_stand_ins(self, group: list[Placed]) -> list[Placed]:
        firm = {one.mark for one in group if not one.shape.stand_in}
        spare = [one for one in group if one.shape.stand_in and one.mark in firm]
        for one in spare:
            self.remark("skipped", "Its person has another box of the same part.", one.shape)
        return [one for one in group if one not in spare] if spare else group


def _why_not(shape: Shape, target: str | None) -> str:
    if target is None:
        return f"Its class “{shape.name}” is not mapped to a part."
    if target == "skip":
        return f"Its class “{shape.name}” is set to be skipped."
    if len(shape.xy) == 2 and (target == "ignore" or shape.region):
        return "A point cannot be an ignored region."
    return ""


def _person(number: int, marks: list[Placed]) -> Person:
    at = {one.mark: one.xy for one in marks}
    return {
        "id": number,
        "body": at.get("body"),
        "head_shoulder": at.get("head_shoulder"),
        "head": at.get("head"),
        "point": at.get("point"),
        "occluded": any(one.shape.occluded for one in marks),
        "track": next((one.shape.track for one in marks if one.shape.track is not None), None),
        "origins": {mark: "imported" for mark in MARKS if mark in at},
    }
