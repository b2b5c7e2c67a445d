"""YOLO: one text file an image, with a class number and a box in shares of the image on each line."""

import re
from collections.abc import Iterator
from functools import lru_cache

import yaml

from vision.errors import BadInput
from vision.formats.parsing import first_data, names_in, number, whole
from vision.formats.sheets import OUTLINE, ROTATED, Shape, Sheet, Unreadable, enclosing
from vision.formats.source import SPLIT_LIST, Source, name_of
from vision.formats.writing import UNSPLIT, Files, Item, by_split
from vision.labels import PARTS, boxes_of

NAME_FILES = (r"data(set)?\.ya?ml", r".*\.names|_?classes\.txt|.*\.labels", r"(?!hyp|opt|args).*\.ya?ml")
MAX_SHARE = 2


def recognises(source: Source, name: str, text: str) -> bool:
    if not name.lower().endswith(".txt") or re.search(r"(^|/)(ImageSets/|readme[^/]*$)", name, re.I):
        return False
    if len(first_data(text)) >= 5:
        return True
    in_place = not text.strip() and re.search(r"(^|/)(labels|obj\w*_data)/", name, re.I)
    return bool(in_place or source.has_image(name[:-4])) and not SPLIT_LIST.fullmatch(name)


def read(source: Source, file: str) -> Iterator[Sheet]:
    listing = next(filter(None, (source.nearest(file, pattern) for pattern in NAME_FILES)), None)
    classes, has_keypoints = _classes(listing, source.text(listing)) if listing else ({}, False)
    source.used.add(source.nearest(file, r".*\.data") or file)
    sheet = Sheet(file, name_of(file[:-4]), in_shares=True, split=source.split_of(file))
    notes_before = len(source.notes)
    for row, cells in source.rows(file):
        with sheet.reading(row):
            name = cells[0] if cells[0][:1].isalpha() else classes.get(whole(cells[0]), str(whole(cells[0])))
            values = [number(cell) for cell in cells[1:]]
            sheet.shapes.append(_shape(row, name, values[:4] if has_keypoints else values))
            if len(values) == 5:
                source.note_scores(file)
    sheet.labelled = len(source.notes) == notes_before  # A file of nothing but text confirms nothing.
    yield sheet


def _shape(row: int, name: str, values: list[float]) -> Shape:
    if len(values) < 4 or (len(values) > 5 and len(values) % 2):
        raise Unreadable(f"It has {len(values)} numbers after its class, and a box has 4.")
    if max(map(abs, values if len(values) > 5 else values[:4])) > MAX_SHARE:
        raise Unreadable("Its numbers are not shares of the image, from 0 to 1.")
    if len(values) > 5:
        corners = zip(values[::2], values[1::2], strict=True)
        return Shape(row, name, enclosing(corners), repair=ROTATED if len(values) == 8 else OUTLINE)
    x, y, width, height = values[:4]
    return Shape(row, name, [x - width / 2, y - height / 2, x + width / 2, y + height / 2])


@lru_cache(maxsize=4)
def _classes(file: str, text: str) -> tuple[dict[int, str], bool]:
    """Class names by number, and whether keypoints follow each box."""
    if not file.lower().endswith((".yaml", ".yml")):
        return dict(enumerate(names_in(text))), False
    try:
        # Every value is read as text, or a class named “no” would be False.
        settings = yaml.load(re.sub("[\t\xa0]", "  ", text).rstrip("\x00\x1a"), yaml.BaseLoader)
        names = settings.get("names", [])
        pairs = names.items() if isinstance(names, dict) else enumerate(names)
        if isinstance(names, str):
            raise TypeError
        return {int(key): name.strip() for key, name in pairs}, "kpt_shape" in settings
    except (yaml.YAMLError, AttributeError, TypeError, ValueError, RecursionError):
        raise BadInput(f"{file} is not valid YAML with a list of class “names”.") from None


def write(items: list[Item]) -> Files:
    splits = by_split(items)
    for split, chosen in splits.items():
        for item in chosen:
            yield f"images/{split}/{item.name}", item
            yield f"labels/{split}/{item.stem}.txt", "".join(_lines(item))
    folders = {split: f"images/{split}" for split in splits}
    training = [folders[split] for split in ("train", UNSPLIT) if split in folders] or ["images/train"]
    train = training[0] if len(training) == 1 else training
    settings = {"train": train, "val": folders.get("val", train)}
    if "test" in folders:
        settings["test"] = folders["test"]
    yield "data.yaml", yaml.safe_dump({**settings, "nc": 3, "names": dict(enumerate(PARTS))}, sort_keys=False)
    yield "classes.txt", "".join(f"{part}\n" for part in PARTS)


def _lines(item: Item) -> Iterator[str]:
    for _, part, (x1, y1, x2, y2) in boxes_of(item.labels):
        (x, width), (y, height) = _span(x1, x2, item.size[0]), _span(y1, y2, item.size[1])
        yield f"{PARTS.index(part)} {x:.8f} {y:.8f} {width:.8f} {height:.8f}\n"


def _span(low: float, high: float, side: int) -> tuple[float, float]:
    """Centre and length, kept a hair inside the image, so that no rounding puts an edge past 0 or 1."""
    low, high = max(low / side, 2e-8), min(high / side, 1 - 2e-8)
    return (low + high) / 2, high - low
