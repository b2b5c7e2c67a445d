"""What a label file says about one image, before its classes are mapped or its image is looked at."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from vision.errors import BadInput

Action = Literal["skipped", "repaired", "small", "noted"]
Row = int | str
ROTATED = "It is a rotated box, and was replaced by the upright box around it."
OUTLINE = "It is an outline, and was replaced by the box around it."
# What parsed JSON or XML of the wrong shape raises in a reader.
MALFORMED = (ValueError, KeyError, IndexError, TypeError, AttributeError, OverflowError)


class Unreadable(BadInput):
    """A file or row that is skipped and reported. Any other BadInput refuses the whole import."""


class Note(NamedTuple):
    """A line of the report. `labels` and `frames` say how many of each the action was taken on."""

    action: Action
    file: str
    why: str
    image: str = ""
    rows: str = ""
    labels: int = 0
    frames: int = 0


@dataclass(slots=True)
class Shape:
    """One box (xyxy) or point (xy) with the name of its class, or one caption."""

    row: Row
    name: str
    xy: Sequence[float]
    group: Hashable = None  # shapes of one person share it
    track: int | None = None
    occluded: bool = False
    region: bool = False  # the file says that it covers a crowd, or is to be ignored
    unscored: bool = False  # a person whose box is not to be trusted
    stand_in: bool = False  # it gives way to another box of the same part of its person
    repair: str = ""
    skip: str = ""
    text: str = ""


@dataclass(slots=True)
class Sheet:
    file: str
    image: str  # as the file names it, with or without a suffix
    unit: str = "line"  # what a row is called
    size: tuple[float, float] | None = None
    in_shares: bool = False
    split: str = ""
    shapes: list[Shape] = field(default_factory=list)
    labelled: bool = True  # False where having no shapes does not mean that nobody is there
    nobody: bool = False  # the file says so outright, which matters beside ignored regions
    aliases: tuple[str, ...] = ()  # other names that its image may have
    folder: str = ""  # that its image is said to be in
    path: str | None = None  # its image in the archive
    sought: bool = False  # its reader has looked for the image, in the one place where it can be
    sequence: str = ""
    number: int | None = None  # in the source video, from 0

    @property
    def captions(self) -> list[str]:
        return [shape.text for shape in self.shapes if shape.text and not shape.skip]

    @contextmanager
    def reading(self, row: Row) -> Iterator[None]:
        """A row that cannot be read still counts among the file's labels, as one that is skipped."""
        try:
            yield
        except MALFORMED as error:
            self.shapes.append(Shape(row, "", (), skip=cause_of(error)))

    def note(self, action: Action, why: str, shapes: Sequence[Shape] = (), frames: int = 0) -> Note:
        rows = ", ".join(dict.fromkeys(str(shape.row) for shape in shapes))
        return Note(action, self.file, why, self.image, rows and f"{self.unit} {rows}", len(shapes), frames)

    def faults(self) -> list[Note]:
        """The rows that are skipped whatever becomes of the rest."""
        return [self.note("skipped", shape.skip, [shape]) for shape in self.shapes if shape.skip]

    def skipped(self, why: str) -> list[Note]:
        """For the whole sheet. What would be wrong with it next time is named too."""
        notes = self.faults()
        whole = self.note(
            "skipped", why, [shape for shape in self.shapes if shape.text and not shape.skip], 1
        )
        notes.append(whole._replace(labels=len(self.shapes) - len(notes)))
        if rotated := [shape for shape in self.shapes if shape.repair == ROTATED]:
            notes.append(self.note("noted", "It is a rotated box, and would be imported upright.", rotated))
        return notes


def cause_of(error: Exception) -> str:
    if isinstance(error, BadInput):
        return str(error)
    if isinstance(error, KeyError):
        return f"It has no “{error.args[0]}”."
    return "It is not laid out as the format asks."


def from_xywh(x: float, y: float, width: float, height: float) -> list[float]:
    return [x, y, x + width, y + height]


def enclosing(points: Iterable[Sequence[float]]) -> list[float]:
    xs, ys = zip(*points, strict=True)
    return [min(xs), min(ys), max(xs), max(ys)]
