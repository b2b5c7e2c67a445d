"""CrowdHuman: one line of JSON an image. A person has a visible box, a full box and a head box."""

import json
from collections.abc import Iterator
from typing import Any

from vision.formats.parsing import is_true, lines, numbers, parse_json, size_of
from vision.formats.sheets import MALFORMED, Note, Shape, Sheet, cause_of, from_xywh
from vision.formats.source import Source, split_of_file
from vision.formats.writing import Files, Item, by_split, xywh
from vision.labels import Person

BOXES = ("vbox", "fbox", "hsbox", "hbox")


def recognises(source: Source, name: str, text: str) -> bool:
    return name.lower().endswith(".odgt") or '"gtboxes"' in text[:10_000]


def read(source: Source, file: str) -> Iterator[Sheet]:
    split = split_of_file(file)
    listing = source.nearest(file, rf"id_hw_{split}\.json")
    heights_widths = parse_json(source.text(listing)) if listing else {}
    whole = source.text(file)
    listed = enumerate(map(json.dumps, parse_json(whole)), 1) if whole.startswith("[") else lines(whole)
    for line, text in listed:
        try:
            record = parse_json(text.rstrip(","))
            name, entries = str(record.get("ID") or "").strip(), list(record.get("gtboxes") or [])
            if not name:
                raise KeyError("ID")
        except MALFORMED as error:
            why = cause_of(error).replace("line 1, ", "")
            source.notes.append(Note("skipped", file, why, rows=f"line {line}"))
            continue
        height, width = heights_widths.get(name, (record.get("height"), record.get("width")))
        sheet = Sheet(file, name, f"line {line}, entry", size_of(width, height), split=split)
        sheet.labelled, sheet.nobody = "gtboxes" in record, record.get("nobody") is True
        for row, entry in enumerate(entries, 1):
            with sheet.reading(row):
                sheet.shapes += list(_shapes(row, entry))
        yield sheet


def _shapes(row: int, entry: dict[str, Any]) -> Iterator[Shape]:
    extra, head = entry.get("extra") or {}, entry.get("head_attr") or {}
    boxes = {key: from_xywh(*numbers(entry[key], 4)) for key in BOXES if entry.get(key)}
    body = boxes.get("vbox") or boxes.get("fbox")
    if is_true(extra.get("no_body")):
        boxes = {key: box for key, box in boxes.items() if key in ("hsbox", "hbox")}
    elif entry.get("tag") == "mask" or is_true(extra.get("ignore")):
        yield Shape(row, "ignore", body or boxes["hbox"], region=True)
        return
    elif body:
        boxes["vbox"] = body
    if not boxes:
        raise KeyError("vbox")
    for key, box in boxes.items():
        unsure = key == "hbox" and is_true(head.get("ignore"))
        # The format asks for all three boxes, so one that is not known is a copy of another.
        if box != body or not (key == "fbox" or unsure):
            skip = "The file marks this head as one to ignore." if unsure else ""
            yield Shape(
                row, key, box, row, occluded=is_true(extra.get("occ")), stand_in=key == "vbox", skip=skip
            )


def write(items: list[Item]) -> Files:
    for split, chosen in by_split(items).items():
        records = []
        for item in chosen:
            yield f"Images/{item.name}", item
            entries = [_entry(index, person) for index, person in enumerate(item.labels["people"])]
            for box in map(xywh, item.labels["ignored"]):
                boxes = dict.fromkeys(("fbox", "vbox", "hbox"), box)
                entries.append({"tag": "mask", **boxes, "head_attr": {}, "extra": {"ignore": 1}})
            record = {"ID": item.stem, "width": item.size[0], "height": item.size[1], "gtboxes": entries}
            records.append(json.dumps(record | ({"nobody": True} if item.labels["nobody"] else {})) + "\n")
        yield f"annotation_{split}.odgt", "".join(records)


def _entry(index: int, person: Person) -> dict[str, Any]:
    """An unknown body or head is marked to be ignored, which is what the format's users do with it."""
    outer = xywh(person["body"] or person["head_shoulder"] or person["head"] or [])
    extra = {"box_id": index, "occ": int(person["occluded"])}
    return {
        "tag": "person",
        "fbox": outer,
        "vbox": outer,
        "hbox": xywh(person["head"]) if person["head"] else outer,
        **({"hsbox": xywh(person["head_shoulder"])} if person["head_shoulder"] else {}),
        "head_attr": {"ignore": int(not person["head"]), "occ": 0, "unsure": 0},
        "extra": extra if person["body"] else {**extra, "ignore": 1, "no_body": 1},
    }
