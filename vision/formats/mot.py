"""MOT: one table a sequence, whose frames count from 1.

Trackers' tools take gt.txt to hold one box of each person, so the other two parts go in tables beside it.
"""

import posixpath
import re
from collections.abc import Iterator

from vision.formats.classes import class_key
from vision.formats.parsing import (
    NUMBER,
    cells,
    first_data,
    lines,
    names_in,
    number,
    size_of,
    track_of,
    whole,
)
from vision.formats.sequences import NAMES_FILE, Numbered, Sequence, sequences_of
from vision.formats.sheets import Note, Shape, Sheet, Unreadable, from_xywh
from vision.formats.source import Source, split_named
from vision.formats.writing import Files, Item, xywh
from vision.labels import PARTS, Part

CLASSES = (
    "pedestrian",
    "person on vehicle",
    "car",
    "bicycle",
    "motorbike",
    "non motorized vehicle",
    "static person",
    "distractor",
    "occluder",
    "occluder on the ground",
    "occluder full",
    "reflection",
    "crowd",
)
TABLES = {"body": "gt.txt", "head_shoulder": "gt_head_shoulder.txt", "head": "gt_head.txt"}
HEADINGS = (
    r"frame\w*",
    r"(track|object|person)?id",
    r"(bb)?left|x1?|xmin",
    r"(bb)?top|y1?|ymin",
    r"(bb)?width|w",
    r"(bb)?height|h",
)
OCCLUDED_BELOW = 0.65  # of a person that is visible
SHARE = re.compile(r"-?[01]?([.,]\d*)?|.*[eE]-\d+")  # as YOLO has them, where MOT has pixels


def recognises(source: Source, name: str, text: str) -> bool:
    base = posixpath.basename(name).lower()
    if not base.endswith((".txt", ".csv", ".tsv")) or source.has_image(name[:-4]):
        return False
    row = first_data(text)
    in_pixels = len(row) >= 6 and not all(SHARE.fullmatch(cell) for cell in row[2:6])
    return base in TABLES.values() or (in_pixels and bool(NUMBER.fullmatch(row[0])))


def read(source: Source, file: str) -> Iterator[Sheet]:
    folder = posixpath.dirname(file)
    root = posixpath.dirname(folder) if posixpath.basename(folder).lower() in ("gt", "det") else folder
    base = posixpath.basename(file)
    truth = posixpath.join(folder if base in TABLES.values() else posixpath.join(root, "gt"), "gt.txt")
    if truth in source.archive and file not in (truth, source.archive.only):
        if base not in TABLES.values():
            source.notes.append(Note("skipped", file, "The sequence's labels are in gt/gt.txt."))
        return
    facts = {}
    if info := source.nearest(file, r"seqinfo\.ini"):
        pairs = re.findall(r"^\s*(\w+)\s*[=:]([^;#\r\n]*)", source.text(info).replace("\r", "\n"), re.M)
        facts = {key.lower(): value.strip(" \t\"'") for key, value in pairs}
    stem = posixpath.splitext(base)[0]
    named = posixpath.basename(root) if stem.lower() in ("gt", "det") else stem
    template = Sheet(file, "", size=size_of(facts.get("imwidth"), facts.get("imheight")))
    template.sequence, template.split = named or facts.get("name", ""), split_named(root)
    listing = source.nearest(file, r"labels\.txt")
    classes = (listing and names_in(source.text(listing))) or list(CLASSES)

    tables = {"": _in_order(source, file)}
    for upper in PARTS[1:]:
        if file == truth and (other := posixpath.join(folder, TABLES[upper])) in source.archive:
            tables[upper] = list(source.rows(other))
    from_zero = any(re.fullmatch(r"0+([.,]0*)?", fields[0]) for _, fields in tables[""])
    if from_zero:
        source.notes.append(template.note("repaired", "It counts frames from 0, where MOT counts from 1."))
    images = source.files_in(root, facts.get("imdir", "img1")) or source.files_in(root, "images")
    frames = Numbered(source, template, images, first=0 if from_zero else 1)
    frames.doubtful = not tables[""] and bool(source.text(file).strip())
    for part, rows in tables.items():
        for line, fields in rows:
            row = f"{line} of {TABLES[part]}" if part else line
            sheet = frames.sheet_of(fields[0])
            with sheet.reading(row):
                whole(fields[0])
                shape = _shape(row, fields, classes)
                if len(tables) > 1:
                    shape.name, shape.group = part or shape.name, shape.track
                sheet.shapes.append(shape)
                if len(fields) > 6 and 0 < number(fields[6]) < 1:
                    source.note_scores(file)
    yield from frames.in_order()


def _in_order(source: Source, file: str) -> list[tuple[int, list[str]]]:
    """MOT has no header, but a spreadsheet may have one, and its columns in another order."""
    rows = list(source.rows(file))
    above = [line for row, line in lines(source.text(file)[:10_000]) if rows and row < rows[0][0]]
    header = [class_key(cell) for cell in cells(above[-1])] if above else []
    if {"x2", "xmax", "right"} & set(header):
        raise Unreadable("Its header has a box's right edge, where MOT has its width.")
    places = [[n for n, word in enumerate(header) if re.fullmatch(heading, word)][:1] for heading in HEADINGS]
    if not all(places) or max(places) > [5]:
        return rows
    return [(line, [row[n] for (n,) in places] + row[6:] if len(row) >= 6 else row) for line, row in rows]


def _shape(row: int | str, fields: list[str], classes: list[str]) -> Shape:
    if len(fields) < 6:
        raise Unreadable(f"It has {len(fields)} columns, and MOT has at least 6.")
    box = from_xywh(*(number(cell) for cell in fields[2:6]))
    shape = Shape(row, CLASSES[0], box, track=track_of(whole(fields[1])))
    shape.unscored = len(fields) > 6 and number(fields[6]) == 0
    # With ten columns, as in 2015, the last three are a place in the world, whose height may be left empty.
    if len(fields) in (8, 9) and number(fields[7]).is_integer() and (kind := whole(fields[7])) > 0:
        shape.name = classes[kind - 1] if kind <= len(classes) else str(kind)
        shape.occluded = len(fields) == 9 and 0 <= number(fields[8]) < OCCLUDED_BELOW
    return shape


def write(items: list[Item]) -> Files:
    for sequence in sequences_of(items):
        suffixes = set()
        for index, item in sequence.items.items():
            suffixes.add(suffix := posixpath.splitext(item.image)[1])
            yield f"{sequence.folder}/img1/{index + 1:06}{suffix}", item
        for part in PARTS:
            yield f"{sequence.folder}/gt/{TABLES[part]}", "".join(_rows(sequence, part))
        yield f"{sequence.folder}/gt/labels.txt", "".join(f"{name}\n" for name in CLASSES)
        yield f"{sequence.folder}/{NAMES_FILE}", sequence.names_text(first=1)
        facts = {
            "name": sequence.name,
            "imDir": "img1",
            "frameRate": f"{next(iter(sequence.items.values())).rate:g}",
            "seqLength": max(sequence.items) + 1,
            "imWidth": sequence.size[0],
            "imHeight": sequence.size[1],
            "imExt": min(suffixes),
        }
        yield (
            f"{sequence.folder}/seqinfo.ini",
            "[Sequence]\n" + "".join(f"{k}={v}\n" for k, v in facts.items()),
        )


def _rows(sequence: Sequence, part: Part) -> Iterator[str]:
    rows: list[tuple[float, ...]] = []
    last = 0
    for index, track, person in sequence.tracked():
        last = max(last, track)
        if box := person[part]:
            rows.append((index + 1, track, *xywh(box), 1, 1, 0.5 if person["occluded"] else 1))
    if part == "body":
        regions = [(index, box) for index, item in sequence.items.items() for box in item.labels["ignored"]]
        for track, (index, box) in enumerate(regions, last + 1):
            rows.append((index + 1, track, *xywh(box), 0, CLASSES.index("crowd") + 1, 1))
    return (",".join(map(str, row)) + "\n" for row in sorted(rows))
