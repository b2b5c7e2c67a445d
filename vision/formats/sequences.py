"""Frames by their number in a video, as MOT and CVAT's tracks have them."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from vision.errors import BadInput
from vision.formats.archive import is_image
from vision.formats.parsing import parse_json, whole
from vision.formats.sheets import MALFORMED, Sheet, Unreadable, cause_of
from vision.formats.source import Source, stem_key
from vision.formats.writing import UNSPLIT, Item
from vision.labels import Person

NAMES_FILE = "frame_names.json"  # These formats name an image by its number, so its own name is kept here.
MAX_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Sequence:
    folder: str
    size: tuple[int, int]
    items: dict[int, Item]

    @property
    def name(self) -> str:
        return posixpath.basename(self.folder)

    def names_text(self, first: int) -> str:
        facts = {
            n + first: {"name": one.name, "nobody": one.labels["nobody"]} for n, one in self.items.items()
        }
        return json.dumps(facts, indent=1)

    def tracked(self) -> Iterator[tuple[int, int, Person]]:
        """Each person with their frame's number and a track that nobody else on that frame has."""
        people = [(number, one) for number, item in self.items.items() for one in item.labels["people"]]
        spare = count(max([0, *(person["track"] or 0 for _, person in people)]) + 1)
        seen = set()
        for number, person in people:
            track = person["track"]
            if track is None or track < 0 or (number, track) in seen:
                track = next(spare)
            seen.add((number, track))
            yield number, track, person


def sequences_of(items: Iterable[Item]) -> Iterator[Sequence]:
    """A sequence has one source, split and size. Stills, which have no number, are numbered in order."""
    groups: dict[tuple[str, str, tuple[int, int], int], dict[int, Item]] = defaultdict(dict)
    for item in items:
        name = "stills" if item.number is None else safe_name(item.sequence)
        for copy in count():
            group = groups[item.split or UNSPLIT, name, item.size, copy]
            number = len(group) if item.number is None else item.number
            if group.setdefault(number, replace(item, number=number)).name == item.name:
                break
    taken: set[str] = set()
    for (split, name, size, _), group in groups.items():
        folders = (f"{split}/{name}" + (f"_{n}" if n > 1 else "") for n in count(1))
        folder = next(folder for folder in folders if folder.casefold() not in taken)
        taken.add(folder.casefold())
        yield Sequence(folder, size, dict(sorted(group.items())))


def safe_name(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*\x00-\x1f\ufffe\uffff]|^[.#\s]|[.\s]$', "_", name) or "_"


class Numbered:
    """Makes the sheets of one sequence, each with its image."""

    def __init__(self, source: Source, template: Sheet, images: list[str], first: int) -> None:
        """`first` is the number that the label file gives to the video's first frame."""
        self.template, self.first = template, first
        self.images = _by_number([name for name in images if is_image(name)], first)
        self.names: dict[int, tuple[str, bool]] = {}
        self.doubtful = False
        if file := source.nearest(template.file, re.escape(NAMES_FILE)):
            try:
                listed = parse_json(source.text(file)).items()
                self.names = {whole(n): (str(one["name"]), one.get("nobody") is True) for n, one in listed}
            except MALFORMED as error:
                raise BadInput(f"{file} cannot be read. {cause_of(error)}") from None
        self.sheets: dict[int, Sheet] = {}
        for frame in sorted({*self.images, *self.names}):
            self.sheet(frame)

    def sheet(self, frame: int) -> Sheet:
        if frame not in self.sheets:
            path = self.images.get(frame)
            name = posixpath.basename(path) if path else f"{frame:06}" if frame >= 0 else "(no frame)"
            own_name, nobody = self.names.get(frame, ("", False))
            self.sheets[frame] = replace(
                self.template,
                nobody=nobody,
                image=own_name or posixpath.join(self.template.sequence, name),
                path=path,
                sought=True,
                shapes=[],
                number=frame - self.first if 0 <= frame - self.first <= MAX_NUMBER else -1,
            )
        return self.sheets[frame]

    def sheet_of(self, text: str | None) -> Sheet:
        """A row whose frame cannot be read might be on any, so that none is then confirmed empty."""
        try:
            return self.sheet(whole(text))
        except Unreadable:
            self.doubtful = True
            return self.sheet(-1)

    def in_order(self) -> list[Sheet]:
        for sheet in self.sheets.values():
            sheet.labelled = not self.doubtful
        return [sheet for _, sheet in sorted(self.sheets.items())]


def _by_number(images: list[str], first: int) -> dict[int, str]:
    """By the number in each name. CVAT's frame_000000 counts from 0 in every format."""
    found = [re.fullmatch(r"(frame_)?(\d{1,9})", stem_key(image)) for image in images]
    if not all(found):
        return dict(enumerate(images, first))
    numbers = [int(name[2]) + (first if name[1] else 0) for name in found if name]
    shift = max(first - min(numbers, default=first), 0)
    return {number + shift: image for number, image in zip(numbers, images, strict=True)}
