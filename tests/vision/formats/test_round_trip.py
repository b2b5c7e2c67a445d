import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from tests.vision.formats.sets import folder, jpeg, marks, read, unzipped
from vision.formats.archive import open_archive
from vision.formats.exporting import write_zip
from vision.formats.reading import read_labels
from vision.formats.source import without_suffix
from vision.formats.table import WRITTEN
from vision.formats.writing import Item
from vision.labels import MARKS, PARTS, boxes_of, clean

SIZE = (704, 576)
OF_PEOPLE = [name for name, format in WRITTEN.items() if not format.of_captions]
IMAGE = jpeg(size=SIZE)
NAMES = ["a.jpg", "gate 2/b.JPG", "café, 東京 & co.jpeg", "=1+1.jpg", "v1.2.jpg", "000011.jpg"]


def span(side):
    return st.lists(st.integers(0, side * 100), min_size=2, max_size=2, unique=True).map(sorted)


boxes = st.tuples(span(SIZE[0]), span(SIZE[1])).map(
    lambda s: [s[axis][end] / 100 for end in (0, 1) for axis in (0, 1)]
)
people = st.fixed_dictionaries(
    {
        **{part: st.none() | boxes for part in PARTS},
        "point": st.none() | boxes.map(lambda box: box[:2]),
        "occluded": st.booleans(),
        "track": st.none() | st.integers(0, 50),
    }
).filter(lambda person: any(person[mark] for mark in MARKS))


@st.composite
def items(draw):
    made = []
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True)):
        crowd = draw(
            st.lists(
                people, max_size=4, unique_by=lambda one: id(one) if one["track"] is None else one["track"]
            )
        )
        labels = clean(
            {"people": crowd, "ignored": draw(st.lists(boxes, max_size=2)), "nobody": not crowd}, SIZE
        )
        split, number = (
            draw(st.sampled_from(["", "train", "val", "test"])),
            draw(st.none() | st.integers(0, 3)),
        )
        made.append(Item(name, "stored.jpg", SIZE, labels, split, "gate", number))
    return made


def exported(name, chosen):
    report = write_zip(file := io.BytesIO(), WRITTEN[name], chosen, lambda _: IMAGE)
    return file.getvalue(), report


def one_frame(*crowd, **rest):
    return [Item("a.jpg", "stored.jpg", SIZE, clean({"people": list(crowd), **rest}, SIZE), "train")]


def held(labels, lacks, tracks):
    """What a format with these gaps must give back. A number that it made up is not among `tracks`."""
    rows = []
    for person in labels["people"]:
        own = [(mark, person[mark]) for mark in MARKS if person[mark] and mark not in lacks]
        flags = (
            "occluded" not in lacks and person["occluded"],
            person["track"] if "track" not in lacks and person["track"] in tracks else None,
        )
        rows += [([mark], flags) for mark in own] if "links" in lacks else [(own, flags)] * bool(own)
    return sorted(rows, key=str), [] if "ignored" in lacks else sorted(labels["ignored"]), labels["nobody"]


@pytest.mark.parametrize("name", OF_PEOPLE)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(chosen=items())
def test_export_then_import_gives_back_what_the_format_holds(tmp_path_factory, name, chosen):
    lacks = WRITTEN[name].lacks
    content, report = exported(name, chosen)
    kept = [item for item in chosen if item.labels["nobody"] or held(item.labels, lacks, ())[0]]
    assert report["frames"] == len(kept)
    if not kept:
        return
    path = folder(tmp_path_factory.mktemp("trip"), {"set.zip": content}) / "set.zip"
    labels, notes = read(path, size=SIZE)
    with open_archive(path) as archive:
        sheets = {without_suffix(sheet.image): sheet for sheet in read_labels(archive).sheets}
    assert sheets.keys() == {item.stem for item in kept}
    assert not [note for note in notes if note.labels]
    for item in kept:
        sheet, tracks = sheets[item.stem], {person["track"] for person in item.labels["people"]}
        assert held(labels[sheet.image], lacks, tracks) == held(item.labels, lacks, tracks)
        assert (sheet.split, sheet.path is not None) == (item.split, True)
        if "untracked" in lacks and item.number is not None:
            assert sheet.number == item.number


def test_the_report_says_what_the_format_could_not_hold():
    whole = {"body": [10, 10, 60, 200], "head": [20, 10, 50, 45], "occluded": True, "track": 4}
    chosen = one_frame(whole, {"point": [5, 5]}, ignored=[[0, 0, 9, 9]])
    chosen.append(Item("b.jpg", "stored.jpg", SIZE, clean({"people": [{"point": [5, 5]}]}, SIZE)))
    lost = {
        name: {row["what"]: row["count"] for row in exported(name, chosen)[1]["not_held"]}
        for name in OF_PEOPLE
    }
    assert lost["coco"] == lost["cvat"] == {}
    assert lost["yolo"] == {"point": 2, "ignored": 1, "occluded": 1, "track": 1, "links": 1, "frames": 1}


def test_names_that_would_clash_or_not_unpack_are_changed():
    names = ["a.jpg", "A.png", "../up.jpg", 'what? "this".bmp']
    chosen = [Item(name, "stored.jpg", SIZE, clean({"nobody": True}, SIZE)) for name in names]
    images = [name for name in unzipped(exported("voc", chosen)[0]) if name.startswith("JPEGImages")]
    assert images == [f"JPEGImages/{stem}.jpg" for stem in ("a", "A_2", "__/up", "what_ _this_")]


def test_pycocotools_reads_our_coco(tmp_path):
    whole = {"body": [10, 10, 60, 200], "head_shoulder": [12, 10, 58, 70], "head": [20, 10, 50.5, 45]}
    files = unzipped(exported("coco", one_frame(whole, {"point": [5, 5]}, ignored=[[0, 0, 9, 9]]))[0])
    coco = COCO(str(folder(tmp_path, files) / "annotations/instances_train.json"))
    found = {
        coco.cats[row["category_id"]]["name"]: row["bbox"]
        for row in coco.loadAnns(coco.getAnnIds(iscrowd=False))
    }
    assert found == {"body": [10, 10, 50, 190], "head_shoulder": [12, 10, 46, 60], "head": [20, 10, 30.5, 35]}
    assert [row["bbox"] for row in coco.loadAnns(coco.getAnnIds(iscrowd=True))] == [[0, 0, 9, 9]]
    assert f"images/train/{coco.imgs[1]['file_name']}" in files


def test_a_corner_box_goes_to_voc_the_same_twice_and_comes_back_unchanged(tmp_path):
    chosen = one_frame({"body": [0, 0, 40, 90]})
    first, second = exported("voc", chosen)[0], exported("voc", chosen)[0]
    assert first == second
    assert b"<xmin>1</xmin>" in unzipped(first)["Annotations/a.xml"]
    assert marks(read(folder(tmp_path, unzipped(first)), size=SIZE)[0]["a.jpg"]) == [{"body": [0, 0, 40, 90]}]


def test_class_ids_are_the_same_with_no_head_shoulder_box():
    chosen = one_frame({"head": [20, 10, 50, 45]})
    coco = json.loads(unzipped(exported("coco", chosen)[0])["annotations/instances_train.json"])
    assert [(row["id"], row["name"]) for row in coco["categories"]] == list(enumerate(PARTS, 1))
    assert coco["annotations"][0]["category_id"] == 3
    yolo = unzipped(exported("yolo", chosen)[0])
    assert yolo["classes.txt"].split() == [b"body", b"head_shoulder", b"head"]
    assert yolo["labels/train/a.txt"].startswith(b"2 ")


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(box=boxes)
def test_yolo_edges_are_within_the_image_after_parsing(box):
    chosen = one_frame({"body": [0, 0, *box[2:]]}, {"body": [*box[:2], *SIZE]})
    text = dict(WRITTEN["yolo"].write(chosen))["labels/train/a.txt"]
    assert len(text.splitlines()) == len(list(boxes_of(chosen[0].labels)))
    for _, x, y, width, height in (map(float, line.split()) for line in text.splitlines()):
        assert 0 <= x - width / 2 < x + width / 2 <= 1
        assert 0 <= y - height / 2 < y + height / 2 <= 1
