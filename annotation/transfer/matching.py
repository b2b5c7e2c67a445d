"""Which of a dataset's frames a sheet is about, and what a new frame is called."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from django.core.files.storage import default_storage

from annotation.creating import MAX_NAME_LENGTH
from annotation.models import Dataset, Frame
from footage.names import name_key, tidy
from vision.formats.sequences import safe_name
from vision.formats.sheets import Note, Sheet
from vision.formats.source import IMAGE_FOLDERS, shared_tail, stem_key, without_suffix

FIELDS = (
    *("name", "key", "image", "checksum", "width", "height", "source_width", "source_height", "split"),
    *("group", "recording_name", "source_frame", "revision", "state", "people_count", "dataset"),
)
OTHER_SHAPE = 0.15  # Pixels that are not square account for less than this.


class Frames:
    """A dataset's frames by name and by source frame. Each is given out once."""

    def __init__(self, dataset: Dataset | None, source_name: str) -> None:
        self.source = posixpath.splitext(source_name)[0][:80]
        frames = list(dataset.frames.only(*FIELDS)) if dataset else []
        self.keys = {frame.key for frame in frames}
        self.sources = {frame.group for frame in frames if frame.source_frame is not None}
        self.taken: set[int] = set()
        self.by_stem: dict[str, list[Frame]] = defaultdict(list)
        self.by_number: dict[int | None, list[Frame]] = defaultdict(list)
        for frame in frames:
            self.by_stem[_stem(frame.name)].append(frame)
            self.by_number[frame.source_frame].append(frame)

    def with_image(self, name: str, checksum: str, content: bytes) -> Frame | None:
        """The frame with this name and this very picture. Every camera has a 000001.jpg."""
        free = [frame for frame in self.by_stem.get(_stem(name), []) if frame.pk not in self.taken]
        for frame in sorted(free, key=lambda frame: frame.key != name_key(name)):
            if frame.checksum == checksum or (_agree(frame.name, name) and _holds(frame, content)):
                self.taken.add(frame.pk)
                return frame
        return None

    def without_images(self, sheets: Sequence[Sheet]) -> tuple[list[tuple[Sheet, Frame]], list[Note]]:
        """Each sheet that has a frame, and why the others have none."""
        alone = len({sheet.sequence for sheet in sheets}) == 1
        claims: dict[Frame, list[Sheet]] = defaultdict(list)
        notes = []
        for sheet in sheets:
            found = self._named(sheet) if sheet.number is None else self._numbered(sheet, alone)
            if why := _why_not(sheet, found):
                notes += sheet.skipped(why)
            else:
                claims[found[0]].append(sheet)
        pairs = []
        for frame, rivals in claims.items():
            best = [sheet for sheet in rivals if sheet.split == frame.split] or rivals
            winner = best[0] if len(best) == 1 else None
            why = f"Its image is missing, and other labels fit the frame {frame.name} as well."
            notes += [note for sheet in rivals if sheet is not winner for note in sheet.skipped(why)]
            if winner:
                pairs.append((winner, frame))
                self.taken.add(frame.pk)
        guessed = ((s, f) for s, f in pairs if f.recording_name and s.sequence and not _is_of(f, s.sequence))
        if guess := next(guessed, None):
            why = f"“{guess[0].sequence}” was taken to be the dataset's recording {guess[1].recording_name}."
            notes.append(Note("noted", guess[0].file, why))
        return pairs, notes

    def _named(self, sheet: Sheet) -> list[Frame]:
        for name in (sheet.image, *sheet.aliases):
            found = [frame for frame in self.by_stem.get(_stem(name), []) if _agree(frame.name, name)]
            fits = [
                (
                    shared_tail(frame.name, posixpath.join(sheet.folder, name)),
                    frame.split == sheet.split,
                    frame.key == name_key(name),
                )
                for frame in found
            ]
            if found:
                return [frame for frame, fit in zip(found, fits, strict=True) if fit == max(fits)]
        return []

    def _numbered(self, sheet: Sheet, alone: bool) -> list[Frame]:
        named = self.by_stem.get(_stem(sheet.image), [])
        if exact := [frame for frame in named if _parts(frame.name) == _parts(sheet.image)]:
            return exact
        found = self.by_number.get(sheet.number, []) + [one for one in named if one.source_frame is None]
        if own := [frame for frame in found if _is_of(frame, sheet.sequence or self.source)]:
            return own
        if not alone or len(self.sources) > 1:
            return []
        # A gt.txt seldom names its video. An imported sequence, though, has the name that its files gave.
        return [one for one in found if one.recording_name or one.source_frame is None or not sheet.sequence]

    def free_name(self, wanted: str) -> str:
        """Where another picture has the name, a folder named after the source sets the new one apart."""
        folders = (self.source if copy == 1 else f"{self.source} ({copy})" for copy in count(1))
        name = tidy(wanted)[-MAX_NAME_LENGTH:]
        while name_key(name) in self.keys:
            name = tidy(f"{next(folders)}/{wanted[-150:]}")
        self.keys.add(name_key(name))
        return name


def names_for(sheets: Sequence[Sheet]) -> Iterator[str]:
    """The name that the labels give each image or, where two would clash, its folders too."""
    paths = [sheet.path or "" for sheet in sheets]
    names = [
        without_suffix(sheet.image) + posixpath.splitext(path)[1]
        if sheet.sought
        else "/".join(path.split("/")[-max(shared_tail(path, sheet.image), 1) :])
        for sheet, path in zip(sheets, paths, strict=True)
    ]
    uses = Counter(map(name_key, names))
    root = len(posixpath.commonprefix([path.split("/")[:-1] for path in paths]))
    for name, path in zip(names, paths, strict=True):
        parts = [part for part in path.split("/")[root:] if part.casefold() not in IMAGE_FOLDERS]
        yield name if uses[name_key(name)] == 1 else "/".join(parts)


def source_size(frame: Frame) -> tuple[int, int]:
    return frame.source_width or frame.width, frame.source_height or frame.height


def _stem(name: str) -> str:
    return safe_name(tidy(stem_key(name)))


def _parts(name: str) -> list[str]:
    return [
        safe_name(part) for part in without_suffix(name_key(name)).split("/") if part not in IMAGE_FOLDERS
    ]


def _agree(a: str, b: str) -> bool:
    """One name may leave out the other's outer folders, but cam1/a.jpg is not cam2/a.jpg."""
    return all(x == y for x, y in zip(_parts(a)[::-1], _parts(b)[::-1], strict=False))


def _holds(frame: Frame, content: bytes) -> bool:
    image = str(frame.image)
    if not default_storage.exists(image) or default_storage.size(image) != len(content):
        return False
    with default_storage.open(image) as file:
        return bool(file.read() == content)


def _is_of(frame: Frame, sequence: str) -> bool:
    names = (frame.group, frame.recording_name, *frame.name.split("/")[:-1])
    return bool(sequence) and any(_spellings(name) & _spellings(sequence) for name in names)


def _spellings(name: str) -> set[str]:
    name = name_key(name)
    stem, suffix = posixpath.splitext(name)
    return {safe_name(name), safe_name(stem if suffix[1:2].isalpha() else name)}


def _why_not(sheet: Sheet, found: list[Frame]) -> str:
    if not found and sheet.number is not None:
        return "Its image is missing, and the dataset has no frame of that name or number from that source."
    if not found:
        return "Its image is missing, and the dataset has no frame of that name."
    if len(found) > 1:
        return f"Its image is missing, and its name fits both {found[0].name} and {found[1].name}."
    if sheet.size:
        width, height = sheet.size
        shapes = (found[0].size, source_size(found[0]))
        if all(abs(width * h / (height * w) - 1) > OTHER_SHAPE for w, h in shapes):
            return (
                f"It is for a picture of {width:g}x{height:g}, and the frame of its name has another shape."
            )
    return ""
