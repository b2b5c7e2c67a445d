"""CVAT's XML 1.1, for images and for video. Shapes of one person share a group."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from vision.formats.parsing import (
    is_true,
    number,
    parse_xml,
    size_of,
    track_of,
    turned,
    whole,
)
from vision.formats.sequences import NAMES_FILE, Numbered, Sequence, sequences_of
from vision.formats.sheets import OUTLINE, ROTATED, Row, Shape, Sheet, Unreadable, enclosing, from_xywh
from vision.formats.source import Source, split_named, split_of_file
from vision.formats.writing import UNSPLIT, Files, Item, element, plain, xml_text
from vision.labels import MARKS, Person

CORNERS = ("xtl", "ytl", "xbr", "ybr")
MAX_GAP = 10_000  # frames between two keyframes that are filled in


def recognises(source: Source, name: str, text: str) -> bool:
    return name.lower().endswith(".xml") and bool(re.search(r"<(\w+:)?annotations[\s>/]", text))


def read(source: Source, file: str) -> Iterator[Sheet]:
    root = parse_xml(source.text(file), file)
    split = split_named(root.findtext("meta/*/subset", "").strip()) or split_of_file(file)
    for image in root.iterfind("image"):
        subset = image.get("subset", "").strip()
        size = size_of(image.get("width"), image.get("height"))
        sheet = Sheet(
            file, image.attrib["name"], "shape", size, split=split_named(subset) if subset else split
        )
        sheet.folder = subset
        sheet.nobody = any(tag.get("label") == "nobody" for tag in image.iterfind("tag"))
        sheet.labelled = len(image) == 0  # One with nothing but tags was never asked for people.
        for row, found in enumerate((one for one in image if one.tag != "tag"), 1):
            with sheet.reading(row):
                sheet.shapes += _shapes(row, found, found, None)
        yield sheet
    if root.find("track") is not None or (root.find("image") is None and root.find("meta") is not None):
        yield from _video(source, file, root, split)


def _video(source: Source, file: str, root: Element, split: str) -> Iterator[Sheet]:
    if len(root.findall("meta/project/tasks/task")) > 1:
        raise Unreadable("It holds the tracks of several tasks. Export each task from CVAT on its own.")
    meta, folder = next(root.iterfind("meta"), Element("meta")), posixpath.dirname(file)
    size = size_of(meta.findtext(".//original_size/width"), meta.findtext(".//original_size/height"))
    subset = meta.findtext(".//subset", "").strip()
    name = (meta.findtext(".//source") or meta.findtext("task/name") or posixpath.basename(folder)).strip()
    template = Sheet(file, "", "track", size, split=split_named(subset) or split, sequence=name)
    images = source.files_in(folder, "images", subset) or source.files_in(folder, "images")
    frames = Numbered(source, template, images, first=0)
    step = re.search(r"step\s*=\s*([1-9]\d*)", meta.findtext(".//frame_filter", ""))
    for track in root.iterfind("track"):
        row, earlier = track.get("id", "?"), None
        for found in sorted(track, key=lambda one: frames.sheet_of(one.get("frame")).number or 0):
            sheet = frames.sheet_of(found.get("frame"))
            with sheet.reading(row):
                frame, shapes = whole(found.get("frame")), _shapes(row, found, track, track_of(row))
                if earlier and found.tag == "box":
                    _fill_in(frames, *earlier, frame, shapes[0], int(step[1]) if step else 1)
                earlier = None
                if not is_true(found.get("outside")):
                    sheet.shapes += shapes
                    earlier = (frame, shapes[0]) if found.tag == "box" else None
    # A frame that only ends a track, and has no image here, is one that nobody asked about.
    yield from (one for one in frames.in_order() if one.shapes or one.path or one.nobody)


def _fill_in(frames: Numbered, start: int, first: Shape, end: int, last: Shape, step: int) -> None:
    """CVAT writes every frame of a track, but other tools write its keyframes only."""
    if end - start > MAX_GAP:
        raise Unreadable(f"Its keyframes are more than the limit of {MAX_GAP:,} frames apart.")
    for frame in range(start + step, end, step):
        share = (frame - start) / (end - start)
        xy = [a + (b - a) * share for a, b in zip(first.xy, last.xy, strict=True)]
        frames.sheet(frame).shapes.append(replace(first, xy=xy, repair="It was filled in between keyframes."))


def _shapes(row: Row, found: Element, owner: Element, track: int | None) -> list[Shape]:
    """`owner` has the label and the group: the track, or else the shape itself."""
    attributes = {one.get("name"): one.text for one in found.iterfind("attribute")}
    group = owner.get("group_id", "").strip()
    shape = Shape(
        row,
        owner.get("label", "").strip(),
        (),
        group=None if group in ("", "0") else group,
        track=track_of(attributes.get("track_id", track)),
        occluded=is_true(found.get("occluded")),
    )
    if found.tag == "points":
        points = _points(found)
        return [replace(shape, xy=xy, track=shape.track if len(points) == 1 else None) for xy in points]
    if found.tag == "box":
        shape.xy = box = [number(found.attrib[corner]) for corner in CORNERS]
        if degrees := number(found.get("rotation") or 0) % 360:
            centre = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
            shape.xy, shape.repair = turned(box, degrees, centre), ROTATED
    elif found.tag == "polygon":
        shape.xy, shape.repair = enclosing(_points(found)), OUTLINE
    elif found.tag == "mask":
        shape.xy = from_xywh(*(number(found.attrib[key]) for key in ("left", "top", "width", "height")))
        shape.repair = OUTLINE
    else:
        shape.skip = f"It is a {found.tag}, which is neither a box nor a point."
    return [shape]


def _points(found: Element) -> list[list[float]]:
    pairs = (pair.split(",") for pair in found.attrib["points"].strip("; ").split(";"))
    return [[number(x), number(y)] for x, y in pairs]


def write_images(items: list[Item]) -> Files:
    root = _root("annotation", len(items))
    group = 0
    for index, item in enumerate(items):
        subset = item.split or UNSPLIT
        yield f"images/{subset}/{item.name}", item
        width, height = map(str, item.size)
        image = SubElement(
            root, "image", id=str(index), name=item.name, subset=subset, width=width, height=height
        )
        for person in item.labels["people"]:
            group += 1
            for mark in MARKS:
                if xy := person[mark]:
                    _write_shape(image, xy, person, person["track"], label=mark, group_id=str(group))
        for box in item.labels["ignored"]:
            _write_shape(image, box, None, None, label="ignore")
        if item.labels["nobody"]:
            SubElement(image, "tag", label="nobody", source="manual")
    yield "annotations.xml", xml_text(root)


def write_tracks(items: list[Item]) -> Files:
    for sequence in sequences_of(items):
        for index, item in sequence.items.items():
            yield f"{sequence.folder}/images/frame_{index:06}{posixpath.splitext(item.image)[1]}", item
        yield f"{sequence.folder}/annotations.xml", xml_text(_tracks(sequence))
        yield f"{sequence.folder}/{NAMES_FILE}", sequence.names_text(first=0)


def _tracks(sequence: Sequence) -> Element:
    last = max(sequence.items)
    root = _root("interpolation", last + 1, name=sequence.name, start_frame=0, stop_frame=last)
    element(root[1][0], "original_size", width=sequence.size[0], height=sequence.size[1])
    tracks: dict[tuple[str, int], dict[int, tuple[list[float], Person | None]]] = defaultdict(dict)
    for index, track, person in sequence.tracked():
        for mark in MARKS:
            if xy := person[mark]:
                tracks[mark, track][index] = xy, person
    for index, item in sequence.items.items():
        for box in item.labels["ignored"]:
            tracks["ignore", len(tracks)][index] = box, None
    for place, ((label, track), shapes) in enumerate(tracks.items()):
        made = SubElement(root, "track", id=str(place), label=label, source="manual")
        if label != "ignore":
            made.set("group_id", str(track + 1))
        for index, (xy, owner) in shapes.items():
            # Without an end, CVAT would carry the shape on over frames that nobody labelled.
            ends = index < last and index + 1 not in shapes
            for frame, outside in [(index, "0"), (index + 1, "1")][: 1 + ends]:
                _write_shape(
                    made, xy, owner, track if owner else None, frame=str(frame), outside=outside, keyframe="1"
                )
    return root


def _root(mode: str, size: int, **facts: object) -> Element:
    root = element(Element(""), "annotations", version="1.1")
    labels = element(element(element(root, "meta"), "task", mode=mode, size=size, **facts), "labels")
    for name in (*MARKS, "ignore", "nobody"):
        attributes = element(element(labels, "label", name=name), "attributes")
        if name in MARKS:
            element(attributes, "attribute", name="track_id", mutable=False, input_type="text", values="")
    return root


def _write_shape(
    parent: Element, xy: list[float], person: Person | None, track: int | None, **more: str
) -> None:
    values = [str(plain(value)) for value in xy]
    place = {"points": ",".join(values)} if len(xy) == 2 else dict(zip(CORNERS, values, strict=True))
    flags = {"occluded": str(int(bool(person and person["occluded"]))), "z_order": "0"}
    made = SubElement(parent, "points" if len(xy) == 2 else "box", more | flags | place)
    if track is not None:
        SubElement(made, "attribute", name="track_id").text = str(track)
