"""Reads a CSV with a row for each still or clip, and finds the file that each row is about."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from footage.names import name_key, tidy
from vision.errors import BadInput

SUFFIXES = (".csv", ".tsv")
SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
MAX_ROWS = 500_000
# Each column's headings, without spaces or signs. Where a table has several, the earliest is used.
HEADINGS = {
    "file": "filepath path imagepath file filename imagefile image imagename photo picture still name frame",
    "camera": "camera cameraname cam cameraid channel",
    "site": "site sitename",
    "time": "time datetime dateandtime timestamp takenat taken timetaken datetaken capturedat capturetime",
    "date": "date day",
    "zone": "timezone tz",
    "split": "split subset",
}
BLANKS = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n", "unknown"}  # noqa: RUF001
SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"} | dict.fromkeys(
    ("val", "valid", "validation"), "val"
)


@dataclass(frozen=True, slots=True)
class Row:
    table: str
    number: int
    file: str
    camera: str = ""
    time: str = ""
    zone: str = ""
    split: str = ""

    def __str__(self) -> str:
        return f"{self.table}, row {self.number}"


class Layout(NamedTuple):
    headings: dict[str, str]
    telling: tuple[str, ...]  # a header has a "file" column and one of these


class Table(NamedTuple):
    cells: Iterator[tuple[int, dict[str, str]]]  # of each row, with its number
    headings: dict[str, str]  # as the file spells them
    unused: list[str]


STILLS = Layout(HEADINGS, ("camera", "time", "date", "split"))


def is_table(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def read_table(name: str, text: str) -> tuple[list[Row], list[str]]:
    """Its rows, and the headings that mean nothing here."""
    table = open_table(name, text, STILLS)
    in_utc = any(re.search("utc|gmt", table.headings.get(key, ""), re.I) for key in ("time", "date"))
    rows = []
    for number, cells in table.cells:
        file, camera, site, time, date, zone, split = (cells.get(key, "") for key in HEADINGS)
        camera = f"{site}/{camera}" if site and camera else camera
        rows.append(
            Row(name, number, file, camera, _joined(date, time), zone or ("UTC" if in_utc else ""), split)
        )
    return rows, table.unused


def open_table(name: str, text: str, layout: Layout) -> Table:
    lines, header, columns = _open(name, text, layout)
    unused = [
        tidy(heading) for at, heading in enumerate(header) if at not in columns.values() and tidy(heading)
    ]
    return Table(
        _cells(name, lines, header, columns), {key: header[at] for key, at in columns.items()}, unused
    )


def _cells(
    name: str, lines: Iterator[tuple[int, list[str]]], header: list[str], columns: dict[str, int]
) -> Iterator[tuple[int, dict[str, str]]]:
    count = 0
    for number, line in lines:
        cells = {key: _cell(line[at]) for key, at in columns.items() if at < len(line)}
        if not any(cells.values()) or line == header or (line[0].startswith("#") and not any(line[1:])):
            continue
        where = f"{name}, row {number}"
        if any(map(str.strip, line[len(header) :])):
            raise BadInput(
                f"{where} has more cells than the header. Put a value that holds the separator in quotes."
            )
        if cells.get("split") and bare(cells["split"]) not in SPLITS:
            raise BadInput(f"{where}: the split “{cells['split']}” is none of train, val and test.")
        if (count := count + 1) > MAX_ROWS:
            raise BadInput(f"{name} has more than the limit of {MAX_ROWS:,} rows.")
        yield number, {**cells, "split": SPLITS.get(bare(cells.get("split", "")), "")}


class Paths:
    """Finds a file by its name with any number of its folders, in any case, with or without a suffix."""

    def __init__(self, paths: Iterable[str], aliases: dict[str, str] | None = None) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._ending: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            key = name_key(path)
            self._whole[key].append(path)
            for ending in _endings(key):
                for spelling in {ending, ending.removesuffix(PurePosixPath(ending).suffix)}:
                    self._ending[spelling].append(path)
        for alias, path in (aliases or {}).items():
            self._whole.setdefault(name_key(alias), [path])

    def of(self, row: Row) -> str | None:
        given = "/".join(part for part in re.split(r"[/\\]", name_key(row.file)) if part not in ("", "."))
        beside = str(PurePosixPath(name_key(row.table)).parent / given)
        found = self._whole.get(beside) or self._ending.get(beside) or self._ending.get(given)
        if found and len(found) > 1:
            found = self._ending.get(f"{name_key(row.camera)}/{given}", found)
        # A row may also say more than the upload does, as a path on someone's own disk will.
        found = found or next(filter(None, map(self._whole.get, _endings(given))), [])
        if len(found) > 1:
            found = [path for path in found if f"/{path}".endswith(f"/{row.file}")] or found
        if len(found) > 1:
            raise BadInput(
                f"{row}: “{row.file}” could be {found[0]} or {found[1]}. Give its folder and suffix too."
            )
        return found[0] if found else None


def _open(
    name: str, text: str, layout: Layout
) -> tuple[Iterator[tuple[int, list[str]]], list[str], dict[str, int]]:
    """The separator is the one that makes a header of one of the first rows."""
    for separator in SEPARATORS:
        lines = _lines(name, text, separator)
        for number, line in islice(lines, HEADER_WITHIN):
            keys = [re.sub("utc|gmt", "", bare(re.sub(r"[(\[].*", "", heading))) for heading in line]
            found = {
                key: next((word for word in words.split() if word in keys), "")
                for key, words in layout.headings.items()
            }
            used = {key: word for key, word in found.items() if word}
            if "file" in used and used.keys() & set(layout.telling):
                if twice := next((word for word in used.values() if keys.count(word) > 1), None):
                    raise BadInput(f"{name}, row {number}: two columns are headed “{twice}”.")
                return _checked(name, lines), line, {key: keys.index(word) for key, word in used.items()}
    *some, last = (f"“{key}”" for key in layout.telling if key != "date")
    raise BadInput(
        f"{name} has no header row that names a “file” column and a {', '.join(some)} or {last} column."
    )


def _lines(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, line in enumerate(reader, 1):
            yield number, line
    except csv.Error as error:
        raise BadInput(f"{name}, row {number + 1} cannot be read: {error}.") from None


def _checked(name: str, lines: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """A quotation mark that is never closed swallows the rows after it, which must not pass unseen."""
    for number, line in lines:
        if any(re.search(r"(?i)\n.*\.(jpe?g|png|mp4|avi)[,;\t|]", cell) for cell in line):
            raise BadInput(f"{name}, row {number} has a quotation mark that is not closed.")
        yield number, line


def _cell(text: str) -> str:
    text = tidy(text.replace("\u200b", "").replace("\ufeff", ""))
    text = re.sub(r'^="(.*)"$', r"\1", text)  # how a spreadsheet is told to keep text as it is
    return "" if text.casefold() in BLANKS else text


def bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _joined(date: str, time: str) -> str:
    """A time column may hold the time of day alone, or repeat the date."""
    if (
        date
        and not re.match(r"\d{5}[.,]|\d{10}", time)
        and re.fullmatch(r"(?i)[\d:.,h]{3,22} ?([ap]\.?m\.?)? ?([a-z]{1,5})? ?([+-][\d:]+)?", time)
    ):
        return f"{re.sub(r'[ T]0?0:00(:00)?$', '', date)} {time}"
    return time or date


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
