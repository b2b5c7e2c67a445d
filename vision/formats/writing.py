"""What the writers of all formats share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from vision.formats.source import without_suffix
from vision.labels import Labels

UNSPLIT = "unsplit"


@dataclass(frozen=True)
class Item:
    """A frame on its way out."""

    name: str
    image: str  # what its bytes are asked for by
    size: tuple[int, int]
    labels: Labels
    split: str = ""
    sequence: str = ""
    number: int | None = None  # in the source video, from 0
    rate: float = 25
    captions: Sequence[str] = ()

    @property
    def stem(self) -> str:
        return without_suffix(self.name)


# A writer yields each file's name with its text, or with the item whose image it is.
Files = Iterator[tuple[str, str | Item]]


def by_split(items: Iterable[Item]) -> dict[str, list[Item]]:
    splits = defaultdict(list)
    for item in items:
        splits[item.split or UNSPLIT].append(item)
    return splits


def plain(value: float) -> float:
    """To 0.01 px, and whole where it can be, since some readers take nothing else."""
    rounded = round(float(value), 2)
    return int(rounded) if rounded.is_integer() else rounded


def xywh(xyxy: Sequence[float]) -> list[float]:
    x1, y1, x2, y2 = xyxy
    return [plain(x1), plain(y1), plain(x2 - x1), plain(y2 - y1)]


def element(parent: ElementTree.Element, tag: str, /, **children: object) -> ElementTree.Element:
    made = ElementTree.SubElement(parent, tag)
    for name, text in children.items():
        ElementTree.SubElement(made, name).text = str(text)
    return made


def xml_text(root: ElementTree.Element) -> str:
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
