"""Every label file that other tools wrote is read to the count that a plain search of its text gives."""

import re

import pytest

from vision.formats.archive import open_archive
from vision.formats.reading import read_labels

BOXES = {
    "coco": r'"bbox"',
    "voc": r"<bndbox>",
    "yolo": r"(?m)^\d+( [\d.]+){4}",
    "mot": r"(?m)^\d+,",
    "label_studio": r'"(rectangle|polygon)labels": ?\[',
    "cvat": r'<(box|polygon) (?![^>]*outside="1")',
}
SETS = {
    "coco": ["datumaro/coco_dataset/*", "datumaro/roboflow_dataset/coco"],
    "voc": ["datumaro/voc_dataset/*", "datumaro/roboflow_dataset/voc"],
    "yolo": [
        "datumaro/yolo_dataset/*",
        "datumaro/roboflow_dataset/yolo",
        "label_studio/test_import_yolo_data",
    ],
    "mot": ["datumaro/mot_dataset/*"],
    "label_studio": ["label_studio/test_export_yolo/*.json"],
    "cvat": ["datumaro/cvat_dataset/for_images/*", "datumaro/cvat_dataset/for_video"],
    "crowdhuman": ["mmdetection/crowdhuman_dataset"],
}


def files_of(path):
    return [file for file in [path, *path.rglob("*")] if file.suffix in (".json", ".xml", ".txt", ".odgt")]


def boxes_in(path, format):
    texts = [file.read_text() for file in files_of(path)]
    if format != "crowdhuman":
        return sum(len(re.findall(BOXES[format], text)) for text in texts)
    # An entry repeats a box where it has no other to give.
    entries = (entry for text in texts for entry in text.split('"tag"')[1:])
    return sum(len(set(re.findall(r'"[hfv]box": (\[.*?\])', entry))) for entry in entries)


def all_sets(shared_data, formats=SETS):
    root = shared_data / "tool_exports"
    return [
        (path, format)
        for format in formats
        for pattern in SETS[format]
        for path in sorted(root.glob(pattern))
    ]


def test_no_file_with_labels_is_left_out_of_these_tests(shared_data):
    tested = {file for path, _ in all_sets(shared_data) for file in files_of(path)}
    others = set(files_of(shared_data / "tool_exports")) - tested
    assert {file.stem.removesuffix("_obb").removesuffix("_polygons") for file in others} == {"label_config"}


@pytest.mark.parametrize("format", SETS)
def test_each_set_is_recognised_and_read_in_full(shared_data, format):
    for path, _ in all_sets(shared_data, [format]):
        with open_archive(path) as archive:
            found = read_labels(archive)
        boxes = sum(len(shape.xy) == 4 for sheet in found.sheets for shape in sheet.shapes)
        assert (found.format.name, boxes) == (format, boxes_in(path, format)), path
        assert boxes
