"""Writes frames and their labels to a zip, and says what the format could not hold."""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from vision.formats.sequences import safe_name
from vision.formats.source import without_suffix
from vision.formats.table import Format
from vision.formats.writing import Item
from vision.labels import PARTS, Labels, Person, boxes_of

LOSSES = {
    "point": "Head points are left out",
    "ignored": "Ignored regions are left out",
    "occluded": "Occluded flags are left out",
    "track": "Track numbers are left out",
    "links": "People whose boxes are no longer linked; an import links them again by position",
    "untracked": "People without a track, who were each given a number",
    "frames": "Frames left out, since without what the format cannot hold they would pass for empty",
}


def write_zip(
    file: IO[bytes],
    format: Format,
    items: Iterable[Item],
    read_image: Callable[[str], bytes],
    progress: Callable[[float], object] = float,
) -> dict[str, Any]:
    """The same frames and labels always give the same bytes."""
    assert format.write
    lost: Counter[str] = Counter()
    kept = list(_named_apart(held for item in items if (held := _held(item, format, lost))))
    done = 0
    with zipfile.ZipFile(file, "w") as packed:
        for name, content in format.write(kept):
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            if isinstance(content, Item):
                packed.writestr(info, read_image(content.image))
                progress((done := done + 1) / len(kept))
            else:
                packed.writestr(info, content, zipfile.ZIP_DEFLATED)
    return {
        "format": format.name,
        "frames": len(kept),
        "empty": sum(item.labels["nobody"] for item in kept),
        "people": sum(len(item.labels["people"]) for item in kept),
        "boxes": sum(1 for item in kept for _ in boxes_of(item.labels)),
        **({"captions": sum(len(item.captions) for item in kept)} if format.of_captions else {}),
        "not_held": [
            {"what": key, "count": lost[key], "why": why} for key, why in LOSSES.items() if lost[key]
        ],
    }


def _held(item: Item, format: Format, lost: Counter[str]) -> Item | None:
    people: list[Person] = []
    for person in item.labels["people"]:
        boxes = sum(bool(person[part]) for part in PARTS)
        has = {
            "point": person["point"] is not None,
            "occluded": person["occluded"],
            "track": person["track"] is not None,
            "untracked": boxes and person["track"] is None,
            "links": boxes > 1,
        }
        lost.update(what for what in format.lacks if has.get(what))
        if "point" not in format.lacks:
            people.append(person)
        elif boxes:
            people.append({**person, "point": None})
    labels: Labels = {**item.labels, "people": people}
    if "ignored" in format.lacks:
        lost["ignored"] += len(labels["ignored"])
        labels["ignored"] = []
    if not (people or labels["nobody"] or item.captions):
        lost["frames"] += 1
        return None
    return replace(item, labels=labels)


def _named_apart(items: Iterable[Item]) -> Iterator[Item]:
    """Names that unpack on any system, end as their image's type does, and differ in more than that."""
    taken = set()
    for item in items:
        stem = wanted = "/".join(map(safe_name, without_suffix(item.name).split("/")))
        copies = 1
        while stem.casefold() in taken:
            stem = f"{wanted}_{(copies := copies + 1)}"
        taken.add(stem.casefold())
        suffix = item.image[item.image.rindex(".") :]
        own = re.search(r"\.jpe?g$" if suffix == ".jpg" else re.escape(suffix) + "$", item.name, re.I)
        yield replace(item, name=stem + (own[0] if own else suffix))
