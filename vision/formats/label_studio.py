"""Label Studio's JSON and JSON-MIN: a list of tasks, with shapes in percent of the image."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from vision.formats.archive import is_image
from vision.formats.parsing import number, parse_json, size_of, turned
from vision.formats.sheets import (
    MALFORMED,
    OUTLINE,
    ROTATED,
    Note,
    Shape,
    Sheet,
    Unreadable,
    cause_of,
    enclosing,
    from_xywh,
)
from vision.formats.source import Source, split_of_file

UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")
NOT_SHAPES = ("relation", "choices", "textarea", "rating", "taxonomy", "number", "datetime")


def recognises(source: Source, name: str, text: str) -> bool:
    has_tasks = '"data"' in text and re.search(r'"(annotations|completions)"\s*:', text)
    return name.lower().endswith(".json") and bool('"original_width"' in text or has_tasks)


def read(source: Source, file: str) -> Iterator[Sheet]:
    tasks = parse_json(source.text(file))
    for place, task in enumerate(tasks if isinstance(tasks, list) else [tasks], 1):
        try:
            yield _sheet(source, file, task if "data" in task else _in_full(task))
        except MALFORMED as error:
            source.notes.append(Note("skipped", file, cause_of(error), rows=f"task {place}"))


def _in_full(task: dict[str, Any]) -> dict[str, Any]:
    """JSON-MIN has each shape's values, with its image's size, in a list named for the tool that drew it."""
    lists = (value for value in task.values() if isinstance(value, list))
    results = [{**row, "value": row} for rows in lists for row in rows if "original_width" in row]
    return {
        "data": task,
        "annotations": [{"result": results}] if task.get("annotation_id") or results else [],
    }


def _sheet(source: Source, file: str, task: dict[str, Any]) -> Sheet:
    names = _names(task)
    sheet = Sheet(file, names[0], "region", in_shares=True, split=split_of_file(file), aliases=names[1:])
    annotations = task.get("annotations") or task.get("completions") or []
    done = [one for one in annotations if not one.get("was_cancelled")]
    chosen = max(
        done[::-1], key=lambda one: (bool(one.get("ground_truth")), one.get("updated_at") or ""), default=None
    )
    # A task with nothing but a rating or a choice was never asked for people.
    sheet.labelled = chosen is not None and not chosen.get("result")
    for annotation in annotations:
        skip = "" if annotation is chosen else "Its annotation was cancelled, or the task has a later one."
        _add_regions(sheet, annotation.get("result") or [], skip)
    if task.get("predictions"):
        source.notes.append(sheet.note("noted", "Its predictions are not labels, and were left out."))
    return sheet


def _names(task: dict[str, Any]) -> tuple[str, ...]:
    """An uploaded file's name has a prefix that the user's own copy lacks."""
    texts = [value for value in task["data"].values() if isinstance(value, str)]
    address = task["data"].get("image") or next(filter(is_image, texts), None) or texts[0]
    parts = urlsplit(address)
    path = parse_qs(parts.query).get("d", [unquote(parts.path)])[0]
    names = [path.rpartition("/")[2], str(task.get("file_upload") or "")]
    return tuple(dict.fromkeys(filter(None, [*names, *(UPLOAD_PREFIX.sub("", name) for name in names)]))) or (
        "?",
    )


def _add_regions(sheet: Sheet, results: list[dict[str, Any]], skip: str) -> None:
    regions: dict[Any, dict[str, Any]] = {}
    groups: dict[Any, set[Any]] = {}
    for place, result in enumerate(results, 1):
        if result.get("type") == "relation":
            ends = result["from_id"], result["to_id"]
            joined = set(ends).union(*(groups.get(end, ()) for end in ends))
            groups.update(dict.fromkeys(joined, joined))
        elif result.get("type") not in NOT_SHAPES:
            # A shape and its label may be two results with one id.
            regions.setdefault(result.get("id", place), {}).update(result.get("value") or {})
            sheet.size = sheet.size or size_of(result.get("original_width"), result.get("original_height"))
    for row, value in regions.items():
        with sheet.reading(row):
            shape = _shape(row, value, sheet.size)
            sheet.shapes.append(replace(shape, group=min(groups[row]) if row in groups else None, skip=skip))


def _shape(row: Any, value: dict[str, Any], size: tuple[float, float] | None) -> Shape:
    name = next(
        (str(names[0]).strip() for key, names in value.items() if key.endswith("labels") and names), ""
    )
    if "points" in value:
        outline = [(number(x) / 100, number(y) / 100) for x, y in value["points"]]
        return Shape(row, name, enclosing(outline), repair=OUTLINE)
    if "x" not in value or "radiusX" in value:
        raise Unreadable("It is neither a box, an outline nor a point.")
    x, y = number(value["x"]) / 100, number(value["y"]) / 100
    if "height" not in value:
        return Shape(row, name, [x, y])
    box = from_xywh(x, y, number(value["width"]) / 100, number(value["height"]) / 100)
    if not (degrees := number(value.get("rotation") or 0) % 360):
        return Shape(row, name, box)
    if not size:
        raise Unreadable("It is a rotated box, and the file gives no image size to turn it by.")
    pixels = [share * side for share, side in zip(box, size * 2, strict=True)]
    upright = zip(turned(pixels, degrees, pixels[:2]), size * 2, strict=True)
    return Shape(row, name, [edge / side for edge, side in upright], repair=ROTATED)
