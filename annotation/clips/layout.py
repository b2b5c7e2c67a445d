"""The class, source and split of each video, from the folders that it lies in and from CSVs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from annotation.clips.classes import TARGETS, UNLABELLED, Classes
from annotation.datasets.table import SPLITS, Layout, Paths, Row, bare, open_table
from footage.names import name_key
from vision.errors import BadInput

SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ts", ".mts", ".wmv", ".asf"),
    *(".flv", ".3gp", ".dav", ".h264", ".264", ".h265", ".265", ".hevc"),
)
HEADINGS = {
    "file": "filepath path clippath videopath file filename clip clipname video videoname name",
    "source": "sourcegroup group groupid source sourceid sourceurl sourcevideo url camera",
    "class": "fight isfight violent isviolent violence class label classname category",
    "split": "split subset",
}
LAYOUT = Layout(HEADINGS, ("source", "class", "split"))
MAX_GROUP_LENGTH = 255
Folder = tuple[str, ...]


class UnknownClasses(BadInput):
    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)
        shown = ", ".join(f"“{name}”" for name in self.names[:5]) + (
            " and more" if len(self.names) > 5 else ""
        )
        super().__init__(
            f"It is not clear what class these are: {shown}. Rename them, or map each to one of"
            f" {', '.join(TARGETS)}, as in --map '{self.names[0]}=calm'."
        )


@dataclass
class Placed:
    target: str | None  # None while its class is unknown
    group: str
    split: str
    class_name: str = ""


def is_video(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def place(
    title: str, paths: Sequence[str], tables: dict[str, str], classes: Classes
) -> tuple[dict[str, Placed], list[tuple[str, str]]]:
    """Each video's place, and remarks. `title` is the folder or zip that holds them all."""
    placed = _by_folders(title, paths, classes)
    finder, told = Paths(paths), dict[tuple[str, str], tuple[str, Row]]()
    remarks = [
        remark for name in tables for remark in _read(name, tables[name], placed, finder, classes, told)
    ]
    if unknown := {one.class_name for one in placed.values() if one.target is None}:
        raise UnknownClasses(unknown)
    spellings: dict[str, str] = {}
    for one in placed.values():
        # Two addresses may differ in letter case alone, and two typed names should not.
        key = one.group if "://" in one.group else name_key(one.group)
        one.group = spellings.setdefault(key, one.group)[-MAX_GROUP_LENGTH:]
    return placed, remarks


def _by_folders(title: str, paths: Sequence[str], classes: Classes) -> dict[str, Placed]:
    folders = {PurePosixPath(path).parts[:-1] for path in paths}
    named = {inner for folder in folders for inner in _chain(folder) if classes.named(inner[-1])}
    answers = {inner for folder in folders for inner in _chain(folder) if classes.answered(inner[-1])}
    # "Fights" above "fight" and "no fight" names the whole set, and so it does above both "yes" and "no".
    for holder in list(named):
        inside = {classes.answered(inner[-1]) for inner in answers if inner[:-1] == holder}
        alone = len({classes.named(other[-1]) for other in named}) == 1
        if (alone and len(inside) > 1) or any(holder in _chain(other[:-1]) for other in named):
            named.remove(holder)
    shared = _shared_depth(folders)
    found = {}
    for folder in folders:
        chain = _chain(folder)
        of_class = next((inner for inner in chain if inner in named), None) or next(
            (inner for inner in chain if inner in answers and not classes.named(inner[-1])), None
        )
        split = next((SPLITS[bare(part)] for part in folder if bare(part) in SPLITS), "")
        rest = [part for at, part in enumerate(folder) if at >= shared and bare(part) not in SPLITS]
        if of_class:
            sources = [part for at, part in enumerate(folder) if at >= shared and at != len(of_class) - 1]
            group = "/".join(part for part in sources if bare(part) not in SPLITS)
            found[folder] = classes.answered(of_class[-1]), group, split, of_class[-1]
        elif rest:
            found[folder] = None, "/".join(rest[1:]), split, rest[0]
        else:
            found[folder] = (None if named else classes.named(title)) or UNLABELLED, "", split, ""
    return {path: Placed(*found[PurePosixPath(path).parts[:-1]]) for path in paths}


def _chain(folder: Folder) -> list[Folder]:
    return [folder[:end] for end in range(1, len(folder) + 1)]


def _shared_depth(folders: set[Folder]) -> int:
    """How many outer folders hold every video, and so tell none from another."""
    levels = [len(set(names)) == 1 for names in zip(*folders, strict=False)]
    return [*levels, False].index(False)


def _read(
    name: str,
    text: str,
    placed: dict[str, Placed],
    finder: Paths,
    classes: Classes,
    told: dict[tuple[str, str], tuple[str, Row]],
) -> list[tuple[str, str]]:
    table, counts = open_table(name, text, LAYOUT), Counter[str]()
    for number, cells in table.cells:
        row = Row(name, number, cells.get("file", ""))
        path = finder.of(row) if row.file else None
        counts["found" if path else "lost"] += 1
        if path is None:
            continue
        one, label = placed[path], cells.get("class", "")
        cells["class"] = classes.answered(label) or label
        for key in LAYOUT.telling:
            value, earlier = told.setdefault((path, key), (cells[key], row)) if cells.get(key) else ("", row)
            if name_key(value) != name_key(cells.get(key, "")):
                raise BadInput(f"{row} gives {path} another {key} than {earlier}.")
        one.group, one.split = cells.get("source") or one.group, cells["split"] or one.split
        if label:
            _give_class(one, classes.answered(label), label, row)
    if not counts["found"]:
        raise BadInput(f"No row of {name} names one of the videos.")
    remarks = [(name, f"These columns are not used: {', '.join(table.unused)}.")] if table.unused else []
    return remarks + (
        [(name, f"Rows that name no video here: {counts['lost']:,}.")] if counts["lost"] else []
    )


def _give_class(one: Placed, target: str | None, label: str, row: Row) -> None:
    if one.class_name and {one.target, target} == set(TARGETS[:2]):
        raise BadInput(f"{row} calls {row.file} “{label}”, but it lies in the folder “{one.class_name}”.")
    if one.target != "skip":
        one.target, one.class_name = target, label
