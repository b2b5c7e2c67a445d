"""Small sets of label files, and what is read from them."""

import io
import json
import zipfile

from PIL import Image

from vision.formats.archive import open_archive
from vision.formats.assembling import Target, assemble
from vision.formats.classes import targets_of
from vision.formats.reading import read_labels
from vision.labels import MARKS, clean

SIZE = (200, 100)


def jpeg(shade=90, size=SIZE, **options):
    Image.new("L", size, shade).save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


def folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def read(path, chosen=None, size=SIZE):
    """Each image's labels by its name, and all the notes."""
    with open_archive(path) as archive:
        found = read_labels(archive)
    targets, labels, notes = targets_of(found.classes(), chosen or {}), {}, found.notes
    for sheet in found.sheets:
        made, remarks = assemble(sheet, targets, Target(size, size, 0))
        labels[sheet.image] = made and clean(made, size)
        notes += remarks
    return labels, notes


def marks(labels):
    """What each person has, in an order that does not depend on the file's."""
    return sorted(({mark: one[mark] for mark in MARKS if one[mark]} for one in labels["people"]), key=str)


def coco(boxes, size=SIZE, **more):
    """`boxes` gives each image's (class, xywh) pairs."""
    classes = sorted({name for rows in boxes.values() for name, _ in rows})
    rows = [(image, name, box) for image, rows in enumerate(boxes.values()) for name, box in rows]
    return json.dumps(
        {
            "images": [
                {"id": n, "file_name": name, "width": size[0], "height": size[1]}
                for n, name in enumerate(boxes)
            ],
            "categories": [{"id": n, "name": name} for n, name in enumerate(classes)],
            "annotations": [
                {"id": n, "image_id": image, "category_id": classes.index(name), "bbox": box, **more}
                for n, (image, name, box) in enumerate(rows, 1)
            ],
        },
        ensure_ascii=False,
    )


def voc(*objects, size=SIZE):
    corners = "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax>"
    listed = "".join(
        f"\n<object><name>{name}</name><bndbox>{corners.format(*box)}</bndbox></object>"
        for name, box in objects
    )
    size = "<size><width>{}</width><height>{}</height></size>".format(*size)
    return f'<?xml version="1.0" encoding="utf-8"?>\n<annotation>{size}{listed}\n</annotation>\n'
