"""A snapshot's frames as pictures and people."""

from typing import Any

from vision.arrays import Size
from vision.kinds.items import Item
from vision.labels import Labels, to_people
from vision.people import People


def frame_label(labels: Labels, size: Size, min_box_px: int) -> dict[str, Any]:
    """The label of a frame's item. Whatever is in `labels` is learned from, whoever or whatever made it."""
    return {"labels": labels, "size": list(size), "min_box_px": min_box_px}


def size_of(item: Item) -> Size:
    width, height = item.label["size"]
    return width, height


def people_of(item: Item) -> People:
    return to_people(item.label["labels"], item.label["min_box_px"], with_model=True)
