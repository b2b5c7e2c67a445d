"""Pascal VOC: one XML file an image. Its pixels count from 1, and a box includes both its edges."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from vision.formats.parsing import is_true, number, parse_xml, size_of, track_of, turned
from vision.formats.sheets import ROTATED, Shape, Sheet, Unreadable, from_xywh
from vision.formats.source import Source, name_of, stem_key
from vision.formats.writing import Files, Item, by_split, element, plain, xml_text
from vision.labels import PARTS

CORNERS = ("xmin", "ymin", "xmax", "ymax")
FIRST_PIXEL = (1, 1, 0, 0)
COLOURS = ("0,0,0", "128,0,0", "0,128,0", "128,128,0", "0,0,128")


def recognises(source: Source, name: str, text: str) -> bool:
    return name.lower().endswith(".xml") and bool(re.search(r"<(\w+:)?annotation[\s>/]", text))


def read(source: Source, file: str) -> Iterator[Sheet]:
    sheet = parse(source.text(file), file)
    sheet.split = source.split_of(file)
    yield sheet


def parse(text: str, file: str) -> Sheet:
    root = parse_xml(text, file)
    # Files are often renamed with their images, and then the name inside is out of date.
    own, stated = name_of(posixpath.splitext(file)[0]), _text(root, "filename").replace("\\", "/")
    if stem_key(stated) == stem_key(own):
        own = posixpath.join(posixpath.dirname(own), posixpath.basename(stated))
    size = size_of(root.findtext("size/width"), root.findtext("size/height"))
    sheet = Sheet(file, own, "object", size, aliases=(stated,) if stated else ())
    sheet.nobody = is_true(root.findtext("nobody"))
    for row, found in enumerate(root.iter("object"), 1):
        parts = found.findall("part")
        group = _text(found, "group") or (row if parts else None)
        attributes = {_text(one, "name"): _text(one, "value") for one in found.iter("attribute")}
        track, occluded = track_of(attributes.get("track_id")), is_true(found.findtext("occluded"))
        for piece in (found, *parts):
            with sheet.reading(row):
                shape = Shape(row, _text(piece, "name"), (), group, track, occluded)
                _place(shape, piece, number(attributes.get("rotation") or 0))
                sheet.shapes.append(shape)
    return sheet


def _text(parent: Element, tag: str) -> str:
    return (parent.findtext(tag) or "").strip()


def _place(shape: Shape, piece: Element, degrees: float) -> None:
    if (box := piece.find("bndbox")) is None:
        raise Unreadable("It has no bndbox.")
    x1, y1, x2, y2 = (number(box.findtext(corner)) for corner in CORNERS)
    shape.xy = from_xywh(min(x1, x2) - 1, min(y1, y2) - 1, abs(x2 - x1) + 1, abs(y2 - y1) + 1)
    if x1 > x2 or y1 > y2:
        shape.repair = "Its corners were swapped."
    if x1 == x2 or y1 == y2:  # a stray click in the tool
        shape.skip = "It has no area."
    if piece.find("group") is not None:  # Our own files hold no stray clicks, but may hold a box of 1 px.
        shape.xy, shape.repair, shape.skip = [x1 - 1, y1 - 1, x2, y2], "", ""
    if degrees % 360:
        shape.xy, shape.repair = turned(shape.xy, degrees, ((x1 + x2 - 1) / 2, (y1 + y2 - 1) / 2)), ROTATED


def write(items: list[Item]) -> Files:
    for item in items:
        yield f"JPEGImages/{item.name}", item
        yield f"Annotations/{item.stem}.xml", xml_text(_annotation(item))
    for split, chosen in by_split(items).items():
        yield f"ImageSets/Main/{split}.txt", "".join(f"{item.stem}\n" for item in chosen)
    colours = zip(("background", *PARTS, "ignore"), COLOURS, strict=True)
    yield "labelmap.txt", "# label:color_rgb:parts:actions\n" + "".join(f"{n}:{c}::\n" for n, c in colours)


def _annotation(item: Item) -> Element:
    root = element(Element(""), "annotation", folder="JPEGImages", filename=item.name, segmented=0)
    element(root, "size", width=item.size[0], height=item.size[1], depth=3)
    if item.labels["nobody"]:
        element(root, "nobody").text = "1"
    people = item.labels["people"]
    for group, person in enumerate(people, 1):
        for part in PARTS:
            if box := person[part]:
                made = _object(root, part, box, group, occluded=int(person["occluded"]), difficult=0)
                if person["track"] is not None:
                    element(element(made, "attributes"), "attribute", name="track_id", value=person["track"])
    for group, box in enumerate(item.labels["ignored"], len(people) + 1):
        _object(root, "ignore", box, group, occluded=0, difficult=1)
    return root


def _object(root: Element, name: str, xyxy: list[float], group: int, **flags: int) -> Element:
    made = element(root, "object", name=name, pose="Unspecified", truncated=0, **flags, group=group)
    corners = (plain(value + shift) for value, shift in zip(xyxy, FIRST_PIXEL, strict=True))
    element(made, "bndbox", **dict(zip(CORNERS, corners, strict=True)))
    return made
