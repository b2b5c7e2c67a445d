"""COCO: one JSON file a split. Head points go in a list of their own, so that the classes stay three."""

import json
import re
from collections.abc import Iterator
from typing import Any

from vision.formats.parsing import (
    is_true,
    number,
    numbers,
    parse_json,
    size_of,
    track_of,
    turned,
)
from vision.formats.sheets import OUTLINE, ROTATED, Note, Shape, Sheet, Unreadable, enclosing, from_xywh
from vision.formats.source import Source, split_of_file
from vision.formats.writing import Files, Item, by_split, plain, xywh
from vision.labels import PARTS

KEYS = ("images", "(file_name|categories)")


def recognises(source: Source, name: str, text: str) -> bool:
    return name.lower().endswith(".json") and all(re.search(f'"{key}"\\s*:', text) for key in KEYS)


def read(source: Source, file: str) -> Iterator[Sheet]:
    data = parse_json(source.text(file))
    rows = data.get("annotations")
    if rows and all(isinstance(row, dict) and "caption" in row for row in rows):
        raise Unreadable("It holds captions, not boxes.")
    classes = {_id(row["id"]): str(row["name"]).strip() for row in data.get("categories") or []}
    sheets = sheets_of(source, file, data)
    for place, row in enumerate([*(rows or []), *data.get("points", [])], 1):
        sheet, name = sheet_for(row, place, file, sheets)
        with sheet.reading(name):
            sheet.shapes.append(_shape(name, row, classes))
    if any("score" in row for row in rows or [] if isinstance(row, dict)):
        source.note_scores(file)
    for sheet in sheets.values():
        sheet.labelled &= _id(None) not in sheets  # A row that names no image may be any image's.
        yield sheet


def sheets_of(source: Source, file: str, data: dict[str, Any]) -> dict[str, Sheet]:
    """A sheet with no labels yet for each image, by its id."""
    labelled = data.get("annotations") is not None
    split = split_of_file(file)
    sheets: dict[str, Sheet] = {}
    for place, image in enumerate(data["images"], 1):
        if not (isinstance(image, dict) and image.get("file_name") and "id" in image):
            source.notes.append(Note("skipped", file, "It has no id or file_name.", rows=f"image {place}"))
            continue
        size = size_of(image.get("width"), image.get("height"))
        sheet = Sheet(file, str(image["file_name"]), "annotation", size, split=split, labelled=labelled)
        sheet.nobody = image.get("nobody") is True
        if (first := sheets.setdefault(_id(image["id"]), sheet)).image != sheet.image:
            raise Unreadable(f"{first.image} and {sheet.image} have the same id, {image['id']}.")
    return sheets


def sheet_for(row: Any, place: int, file: str, sheets: dict[str, Sheet]) -> tuple[Sheet, Any]:
    """An annotation's sheet, and what a report calls the annotation."""
    known = row if isinstance(row, dict) else {}
    key = _id(known.get("image_id"))
    sheet = sheets.get(key) or sheets.setdefault(key, Sheet(file, f"(image id {key})", "annotation"))
    return sheet, known.get("id", place)


def _id(value: Any) -> str:
    return str(value).strip().removesuffix(".0")


def _shape(name: Any, row: dict[str, Any], classes: dict[str, str]) -> Shape:
    attributes = found if isinstance(found := row.get("attributes"), dict) else {}
    repair = ""
    if "point" in row:
        xy, label = numbers(row["point"], 2), "point"
    else:
        label = classes.get(_id(row["category_id"]), _id(row["category_id"]))
        if not row.get("bbox") and (outlines := row.get("segmentation")) and isinstance(outlines, list):
            flat = [number(value) for outline in outlines for value in outline]
            xy, repair = enclosing(zip(flat[::2], flat[1::2], strict=True)), OUTLINE
        else:
            xy = from_xywh(*numbers(row["bbox"], 4))
        if degrees := number(attributes.get("rotation") or 0) % 360:
            xy, repair = turned(xy, degrees, ((xy[0] + xy[2]) / 2, (xy[1] + xy[3]) / 2)), ROTATED
    return Shape(
        name,
        label,
        xy,
        group=_id(row["group_id"]) if row.get("group_id") else None,
        track=track_of(attributes.get("track_id", row.get("track_id"))),
        occluded=is_true(attributes.get("occluded")),
        region=is_true(row.get("iscrowd")) or is_true(row.get("ignore")),
        repair=repair,
    )


def write(items: list[Item]) -> Files:
    categories = [{"id": n, "name": part, "supercategory": "person"} for n, part in enumerate(PARTS, 1)]
    for split, chosen in by_split(items).items():
        images, boxes, points = [], [], []
        group = 0
        for image_id, item in enumerate(chosen, 1):
            yield f"images/{split}/{item.name}", item
            images.append(image_entry(image_id, item) | ({"nobody": True} if item.labels["nobody"] else {}))
            for person in item.labels["people"]:
                track = {} if person["track"] is None else {"track_id": person["track"]}
                attributes = {"occluded": person["occluded"], **track}
                shared = {"image_id": image_id, "group_id": (group := group + 1), "attributes": attributes}
                boxes += [_box(box, n, shared) for n, part in enumerate(PARTS, 1) if (box := person[part])]
                if person["point"]:
                    points.append({**shared, "point": [plain(value) for value in person["point"]]})
            boxes += [_box(box, 1, {"image_id": image_id, "iscrowd": 1}) for box in item.labels["ignored"]]
        data = {
            "info": {"description": "Exported from CrowdLens"},
            "licenses": [],
            "categories": categories,
            "images": images,
            "annotations": [{"id": n, **box} for n, box in enumerate(boxes, 1)],
            "points": points,
        }
        yield f"annotations/instances_{split}.json", json.dumps(data)


def image_entry(image_id: int, item: Item) -> dict[str, Any]:
    return {"id": image_id, "file_name": item.name, "width": item.size[0], "height": item.size[1]}


def _box(xyxy: list[float], category: int, more: dict[str, Any]) -> dict[str, Any]:
    box = xywh(xyxy)
    area = plain(box[2] * box[3])
    return {"category_id": category, "bbox": box, "area": area, "segmentation": [], "iscrowd": 0, **more}
