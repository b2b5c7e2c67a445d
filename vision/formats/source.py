"""An archive as the readers see it: its images, the files that go with a label file, and the splits."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from vision.formats.archive import Archive, is_image
from vision.formats.parsing import NUMBER, cells, is_data, lines, names_in
from vision.formats.sheets import Note, Sheet

SPLIT_WORDS = {
    **dict.fromkeys(("train", "training", "trainval"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
FILLER_WORDS = ("data", "set", "images", "labels", "obj", "annotations", "coco")
IMAGE_FOLDERS = ("images", "jpegimages", "img1", "frames", "img", "imgs")
SPLIT_LIST = re.compile(rf"(|.*?/)(ImageSets/(?:\w+/)?)?({'|'.join(SPLIT_WORDS)})\.txt", re.IGNORECASE)
LAYOUT_FOLDER = re.compile(r"labels|annotations|unsplit|obj(_\w+)?_data", re.IGNORECASE)
MASK_FOLDERS = re.compile(r"(^|/)(segmentation(class|object)|masks?)/", re.IGNORECASE)


class Source:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.notes: list[Note] = []
        self.used: set[str] = set()
        self.has_scores = False
        self.images = [name for name in archive.names if is_image(name) and not MASK_FOLDERS.search(name)]
        self._nearest: dict[tuple[str, str], str | None] = {}
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_folder: dict[str, list[str]] = defaultdict(list)
        for image in self.images:
            self._by_stem[stem_key(image)].append(image)
        for name in archive.names:
            self._by_folder[posixpath.dirname(name).casefold()].append(name)

    def text(self, name: str) -> str:
        self.used.add(name)
        return self.archive.text(name)

    def rows(self, name: str) -> Iterator[tuple[int, list[str]]]:
        """The numbered rows of a table of numbers, less any remark after them."""
        for row, line in lines(self.text(name)):
            if is_data(found := cells(line)):
                while len(found) > 5 and not NUMBER.fullmatch(found[-1]):
                    found.pop()
                yield row, found
            else:
                self.notes.append(Note("skipped", name, "It is text, not a label.", rows=f"line {row}"))

    def note_scores(self, file: str) -> None:
        why = "It has confidence scores. If a model made these labels, mark the import as model-labelled."
        if not self.has_scores:
            self.notes.append(Note("noted", file, why))
        self.has_scores = True

    def files_in(self, *folder: str) -> list[str]:
        return self._by_folder.get(posixpath.join(*folder).casefold().strip("/"), [])

    def nearest(self, file: str, pattern: str) -> str | None:
        """A file whose name fits the pattern, beside this one or in a folder above it."""
        folder = posixpath.dirname(file)
        if (folder, pattern) not in self._nearest:
            beside = (n for n in self.files_in(folder) if re.fullmatch(pattern, posixpath.basename(n), re.I))
            above = self.nearest(folder, pattern) if folder else None
            self._nearest[folder, pattern] = next(beside, above)
        return self._nearest[folder, pattern]

    def split_of(self, path: str) -> str:
        """For an image or its own label file: by the lists of VOC and YOLO, or else by its folders."""
        stem = posixpath.splitext(path)[0] if path.lower().endswith((".xml", ".txt")) else path
        fits = [
            (len(posixpath.commonprefix([root, path.split("/")])), shared_tail(entry, stem), rank, split)
            for root, entry, rank, split in self._listed.get(stem_key(stem), [])
            if path.split("/")[: len(root)] == root
        ]
        return max(fits)[-1] if fits else split_named(posixpath.dirname(path))

    @cached_property
    def _listed(self) -> dict[str, list[tuple[list[str], str, int, str]]]:
        listed = defaultdict(list)
        for name in self.archive.names:
            if re.search(r"(^|/)ImageSets/", name, re.I):
                self.used.add(name)  # VOC repeats its lists for each class and task.
            if (found := SPLIT_LIST.fullmatch(name)) and name != self.archive.only:
                root, word = [part for part in found[1].split("/") if part], found[3].lower()
                rank = 0 if word == "trainval" else 1
                for entry in names_in(self.text(name)):
                    entry = entry.replace("\\", "/")
                    listed[stem_key(entry)].append((root, entry, rank, SPLIT_WORDS[word]))
        return listed

    def has_image(self, name: str) -> bool:
        return stem_key(name) in self._by_stem

    def images_for(self, sheet: Sheet) -> list[str]:
        """The images that fit a sheet's name best. More than one means that the name is ambiguous."""
        for name in (sheet.image, *sheet.aliases):
            found = self._by_stem.get(stem_key(name), [])
            if len(found) > 1:
                fits = {image: _fit(image, name, sheet) for image in found}
                best = max(fits.values())
                found = [image for image in found if fits[image] == best]
            if found := [image for image in found if not _contradicts(image, sheet)]:
                return found
        return []


def without_suffix(name: str) -> str:
    return name.rpartition(".")[0] if is_image(name) else name


def stem_key(name: str) -> str:
    return " ".join(without_suffix(posixpath.basename(name)).casefold().split())


def name_of(path: str) -> str:
    """A file's name with the folders that its owner made, which are those below the format's own."""
    parts = path.split("/")
    for depth in reversed(range(len(parts) - 1)):
        folder = parts[depth].casefold()
        if folder in IMAGE_FOLDERS or folder in SPLIT_WORDS or LAYOUT_FOLDER.fullmatch(folder):
            return "/".join(parts[depth + 1 :])
    return parts[-1]


def shared_tail(a: str, b: str) -> int:
    """How many parts two paths have in common at their ends."""
    ends = [" ".join(without_suffix(path).casefold().split()).split("/")[::-1] for path in (a, b)]
    return len(posixpath.commonprefix(ends))


def split_named(folders: str) -> str:
    """By the innermost folder that says nothing else: train2017 or test_data, but not train_station."""
    for folder in reversed(folders.casefold().split("/")):
        words = [word for word in re.findall(r"[^\W\d_]+", folder) if word not in FILLER_WORDS]
        if len(words) == 1 and words[0] in SPLIT_WORDS:
            return SPLIT_WORDS[words[0]]
    return ""


def split_of_file(file: str) -> str:
    """For a file that labels many images, whose name may end in their split: instances_val2017.json."""
    folders, name = posixpath.split(posixpath.splitext(file)[0])
    words = [word for word in re.findall(r"[a-z]+", name.casefold()) if word not in FILLER_WORDS]
    return SPLIT_WORDS.get(words[-1] if words else "") or split_named(folders)


def _fit(image: str, name: str, sheet: Sheet) -> tuple[int, ...]:
    folders, beside = image.casefold().split("/")[:-1], sheet.file.casefold().split("/")[:-1]
    words = set(re.findall(r"[^\W_]+", posixpath.splitext(sheet.file)[0].casefold()))
    return (
        shared_tail(image, posixpath.join(sheet.folder, name)),
        len(posixpath.commonprefix([folders, beside])),
        bool(sheet.split) and split_named("/".join(folders)) == sheet.split,
        sum(folder in words or folder in beside for folder in folders),
        image.casefold().endswith(posixpath.basename(name).casefold()),
        any(folder in IMAGE_FOLDERS for folder in folders),
    )


def _contradicts(image: str, sheet: Sheet) -> bool:
    """A label file in one split's folder is not for an image of the same name in another's."""
    folders = [path.split("/")[:-1] for path in (image, sheet.file)]
    shared = len(posixpath.commonprefix(folders))
    return len({split_named("/".join(own[shared:])) for own in folders} - {""}) == 2
