"""Captions: COCO's JSON, and Flickr8k's token file or any table of images and sentences."""

import csv
import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from vision.captioning.words import fault_of
from vision.formats import coco
from vision.formats.archive import IMAGE_SUFFIXES
from vision.formats.parsing import NUMBER, lines, names_in, parse_json
from vision.formats.sheets import Note, Row, Shape, Sheet, Unreadable
from vision.formats.source import SPLIT_WORDS, Source, split_of_file, stem_key
from vision.formats.writing import Files, Item, by_split

# Flickr8k has one image that ends in .jpg.1, and numbers each caption after a #.
NAME_END = rf"(?:{'|'.join(map(re.escape, IMAGE_SUFFIXES))})(?:\.\d+)?"
NAME = re.compile(rf"(.+?{NAME_END})(?:\s*#\s*\d+)?", re.I)
AFTER_NAME = re.compile(rf"{NAME_END}(?:#\d+)?[\"']?(?:[ \xa0]*([\t,;|])|\s|$)", re.I)
IMAGE_TITLE = re.compile(r"(image|img|file|photo|picture|frame)s?(file)?(name|path|id)?|name|path")
CAPTION_TITLE = re.compile(r"(caption|comment|sentence|description|text|raw)s?(text)?\d*")
SPLIT_FILE = re.compile(r"(?:.*[/._])?(train|dev|test)Images\.txt", re.I)
LIST_WORDS = {"train": "train", "val": "dev", "test": "test"}
# These come with the token file, and look like it or like boxes.
COMPANION = re.compile(r"(.*/)?(.*\.lemma\.token|(Expert|CrowdFlower)Annotations)\.txt", re.I)
LOOKED_AT = 20_000  # characters, to recognise a table by


def _caption(row: Row, text: Any) -> Shape:
    words = " ".join(text.split()) if isinstance(text, str) else ""
    return Shape(row, "", (), text=words, skip=fault_of(words))


def recognises_coco(source: Source, name: str, text: str) -> bool:
    has_captions = re.search(r'"caption"\s*:', text) and not re.search(r'"bbox"\s*:', text)
    return bool(has_captions) and coco.recognises(source, name, text)


def read_coco(source: Source, file: str) -> Iterator[Sheet]:
    data = parse_json(source.text(file))
    sheets = coco.sheets_of(source, file, data)
    for place, row in enumerate(data["annotations"], 1):
        sheet, name = coco.sheet_for(row, place, file, sheets)
        with sheet.reading(name):
            sheet.shapes.append(_caption(name, row["caption"]))
    yield from sheets.values()


def write_coco(items: list[Item]) -> Files:
    for split, chosen in by_split(items).items():
        yield from ((f"images/{split}/{item.name}", item) for item in chosen)
        rows = [
            {"image_id": n, "caption": text} for n, item in enumerate(chosen, 1) for text in item.captions
        ]
        data = {
            "info": {"description": "Exported from CrowdLens"},
            "licenses": [],
            "images": [coco.image_entry(n, item) for n, item in enumerate(chosen, 1)],
            "annotations": [{"id": n, **row} for n, row in enumerate(rows, 1)],
        }
        yield f"annotations/captions_{split}.json", json.dumps(data)


class _Header(NamedTuple):
    line: int
    image: int
    captions: list[int]
    split: int | None
    width: int


class _Table:
    def __init__(self, text: str) -> None:
        self.records = list(_records(text))
        self.header: _Header | None = None
        marks = Counter(
            found[1] or " " for _, line in self.records[:200] if (found := AFTER_NAME.search(line))
        )
        self.separator = max(marks, key=marks.__getitem__, default=",")
        for number, line in self.records[:10]:
            for separator in "\t,;|":
                if not self.header and (header := _header_in(number, _cells(line, separator))):
                    self.header, self.separator = header, separator

    def parse(self, line: str) -> tuple[str, list[str], str]:
        """A row's image, captions and split."""
        if self.separator == " " and (end := AFTER_NAME.search(line)):
            line = f"{line[: end.end()]}\t{line[end.end() :]}"
        cells = _cells(line, "\t" if self.separator == " " else self.separator)
        if header := self.header:
            cells = self._rejoined(cells, header.captions[0], len(cells) - header.width) + [""] * header.width
            name, texts = cells[header.image].strip(), [cells[place] for place in header.captions]
            if not name:
                raise Unreadable("It names no image.")
            split = "" if header.split is None else cells[header.split].strip().casefold()
            named = NAME.fullmatch(name)
            return (
                named[1] if named else name,
                [t for t in texts if t.strip()] or [""],
                SPLIT_WORDS.get(split, ""),
            )
        for place, cell in enumerate(cells):
            if named := NAME.fullmatch(cell.strip()):
                rest = [one for one in cells[place + 1 :] if one.strip()]
                rest = rest[1:] if rest and rest[0].strip().isdecimal() else rest  # the caption's number
                if len(rest := self._rejoined(rest, 0, len(rest) - 1)) > 1:
                    raise Unreadable(
                        "It has several columns. Add a first row that names “image” and “caption”."
                    )
                return named[1], rest or [""], ""
        raise Unreadable("It names no image.")

    def _rejoined(self, cells: list[str], place: int, spare: int) -> list[str]:
        """A comma in a caption that nobody quoted has a space after it. One between columns has none."""
        end = place + 1
        while end <= place + spare and cells[end].startswith(" "):
            end += 1
        return [*cells[:place], self.separator.join(cells[place:end]), *cells[end:]] if spare > 0 else cells


def _records(text: str) -> Iterator[tuple[int, str]]:
    """A quoted caption may run over lines, but one stray quote must not swallow the rows after it."""
    first, parts, is_open = 0, list[str](), False
    for number, line in lines(text, keep="\t"):
        if parts and (not is_open or (AFTER_NAME.search(parts[0]) and AFTER_NAME.search(line))):
            yield first, " ".join(parts)
            parts, is_open = [], False
        first, is_open = first if parts else number, is_open != bool(line.count('"') % 2)
        parts.append(line)
    if parts:
        yield first, " ".join(parts)


def _cells(line: str, separator: str) -> list[str]:
    line = re.sub(rf'(?<={re.escape(separator)}) +(?="[^"]*" *($|{re.escape(separator)}))', "", line)
    try:
        return next(csv.reader([line], delimiter=separator, strict=True))
    except csv.Error:
        return line.split(separator)


def _header_in(line: int, cells: list[str]) -> _Header | None:
    titles = [re.sub(r"[\W_]", "", cell.casefold()) for cell in cells]
    images = [place for place, title in enumerate(titles) if IMAGE_TITLE.fullmatch(title)]
    captions = [place for place, title in enumerate(titles) if CAPTION_TITLE.fullmatch(title)]
    if not (images and captions):
        return None
    image = min(images, key=lambda place: titles[place].endswith("id"))
    return _Header(line, image, captions, titles.index("split") if "split" in titles else None, len(cells))


def recognises_table(source: Source, name: str, text: str) -> bool:
    if COMPANION.fullmatch(name):
        return any(other.lower().endswith("8k.token.txt") for other in source.archive.names)
    if not name.lower().endswith((".txt", ".csv", ".tsv")) or source.has_image(name[:-4]):
        return False
    table = _Table(text[:LOOKED_AT])
    after = [line[end.end() :] for _, line in table.records if (end := AFTER_NAME.search(line))]
    sentences = sum(_is_sentence(rest) for rest in after)
    return bool(table.header) or (sentences > len(after) / 3 and len(after) > len(table.records) / 3)


def _is_sentence(text: str) -> bool:
    pieces = re.split(r"[\s,;|]+", text.strip())
    return (" " in text.strip() or not text.isascii()) and sum(map(bool, map(NUMBER.fullmatch, pieces))) < 3


def read_table(source: Source, file: str) -> Iterator[Sheet]:
    if COMPANION.fullmatch(file):
        source.notes.append(Note("skipped", file, "It comes with Flickr8k, but does not hold its captions."))
        return
    table, listed, sheets = _Table(source.text(file)), _listed_splits(source), dict[str, Sheet]()
    for number, line in table.records:
        if table.header and number <= table.header.line:
            continue
        try:
            image, texts, split = table.parse(line)
        except Unreadable as error:
            source.notes.append(Note("skipped", file, str(error), rows=f"line {number}"))
            continue
        split = split or listed.get(stem_key(image)) or split_of_file(file)
        sheet = sheets.setdefault(image, Sheet(file, image, split=split))
        sheet.shapes += [_caption(number, text) for text in texts]
    yield from sheets.values()


def _listed_splits(source: Source) -> dict[str, str]:
    splits = {word: split for split, word in LIST_WORDS.items()}
    return {
        stem_key(entry): splits[found[1].lower()]
        for name in source.archive.names
        if (found := SPLIT_FILE.fullmatch(name))
        for entry in names_in(source.text(name))
    }


def write_table(items: list[Item]) -> Files:
    yield from ((posixpath.join("images", item.name), item) for item in items)
    rows = (f"{item.name}#{n}\t{_quoted(text)}\n" for item in items for n, text in enumerate(item.captions))
    yield "Flickr8k.token.txt", "".join(rows)
    for split, chosen in by_split(items).items():
        if split in LIST_WORDS:
            yield f"Flickr_8k.{LIST_WORDS[split]}Images.txt", "".join(f"{item.name}\n" for item in chosen)


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""')) if text.startswith('"') else text
