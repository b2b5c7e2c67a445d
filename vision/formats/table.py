"""The one table of formats. Pages, API and commands are driven from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from vision.errors import BadInput
from vision.formats import captions, coco, crowdhuman, cvat, label_studio, mall, mot, shanghaitech, voc, yolo
from vision.formats.classes import class_key
from vision.formats.sheets import Sheet
from vision.formats.source import Source
from vision.formats.writing import Files, Item


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    recognises: Callable[[Source, str, str], bool]  # by a file's name and text
    read: Callable[[Source, str], Iterable[Sheet]]
    write: Callable[[list[Item]], Files] | None = None
    lacks: tuple[str, ...] = ()  # keys of exporting.LOSSES
    hint: str = ""
    read_as: str = ""  # the format whose reader takes this one's files too
    of_captions: bool = False


FORMATS = {
    format.name: format
    for format in (
        Format("coco", "COCO", coco.recognises, coco.read, coco.write, hint="Holds everything."),
        Format("cvat", "CVAT XML", cvat.recognises, cvat.read, cvat.write_images, hint="Holds everything."),
        Format(
            "cvat_tracks",
            "CVAT XML, as tracks",
            cvat.recognises,
            cvat.read,
            cvat.write_tracks,
            ("untracked",),
            "One file for each recording, by source frame. Everyone gets a track.",
            read_as="cvat",
        ),
        Format("voc", "Pascal VOC", voc.recognises, voc.read, voc.write, ("point",), "No head points."),
        Format(
            "mot",
            "MOT",
            mot.recognises,
            mot.read,
            mot.write,
            ("point", "untracked"),
            "One sequence for each recording, by source frame. No head points; everyone gets a track.",
        ),
        Format(
            "yolo",
            "YOLO",
            yolo.recognises,
            yolo.read,
            yolo.write,
            ("point", "ignored", "occluded", "track", "links"),
            "Boxes only: no head points, ignored regions, flags, tracks or links.",
        ),
        Format(
            "crowdhuman",
            "CrowdHuman",
            crowdhuman.recognises,
            crowdhuman.read,
            crowdhuman.write,
            ("point", "track"),
            "No head points or tracks.",
        ),
        Format("label_studio", "Label Studio", label_studio.recognises, label_studio.read),
        Format("shanghaitech", "ShanghaiTech", shanghaitech.recognises, shanghaitech.read),
        Format("mall", "Mall", mall.recognises, mall.read),
        Format(
            "coco_captions",
            "COCO captions",
            captions.recognises_coco,
            captions.read_coco,
            captions.write_coco,
            hint="Captions only.",
            of_captions=True,
        ),
        Format(
            "flickr8k",
            "Flickr8k captions",
            captions.recognises_table,
            captions.read_table,
            captions.write_table,
            hint="Captions only, in a token file.",
            of_captions=True,
        ),
    )
}
READ = {name: format for name, format in FORMATS.items() if not format.read_as}
WRITTEN = {name: format for name, format in FORMATS.items() if format.write}


def format_named(name: str, among: dict[str, Format] = FORMATS) -> Format:
    """By its name or its title, in any letter case."""
    for format in among.values():
        if class_key(name) in (class_key(format.name), class_key(format.title)):
            return format
    raise BadInput(f"“{name}” is not one of the formats {', '.join(among)}.")
