import json

import pytest

from tests.vision.formats.sets import coco, folder, jpeg, marks, read, voc
from vision.errors import BadInput
from vision.formats.archive import open_archive
from vision.formats.classes import parse_map, targets_of
from vision.formats.linking import link
from vision.formats.reading import read_labels
from vision.formats.source import split_of_file

BODY = [{"body": [20.5, 10, 60.5, 90]}]
YOLO, MOT = "0 0.2025 0.5 0.2 0.8\n", "1,7,20.5,10,40,80,1,1,1\n"
CVAT = '<annotations>\n<image name="a.jpg" width="200" height="100">{}</image></annotations>'
REGION = {"x": 10.25, "y": 10, "width": 20, "height": 80, "rectanglelabels": ["Piéton"]}
SETS = {
    "coco": {"a.json": coco({"a.jpg": [("Piéton", [20.5, 10, 40, 80])]})},
    "voc": {"a.xml": voc(("Piéton", (21.5, 11, 60.5, 90)))},
    "cvat": {"a.xml": CVAT.format('<box label="Piéton" xtl="20.5" ytl="10" xbr="60.5" ybr="90"/>')},
    "yolo": {"a.txt": YOLO, "classes.txt": "Piéton\n"},
    "yolo with yaml": {"a.txt": YOLO, "data.yaml": "names:\n  0: Piéton\n"},
    "mot": {
        "gt/gt.txt": MOT,
        "gt/labels.txt": "Piéton\n",
        "seqinfo.ini": "[Sequence]\nimWidth=200\nimHeight=100\n",
    },
    "crowdhuman": {"a.odgt": '{"ID": "é", "gtboxes": [{"tag": "person", "vbox": [20.5, 10, 40, 80]}]}\n'},
    "label studio": {
        "a.json": json.dumps(
            [{"data": {"image": "/a.jpg"}, "annotations": [{"result": [{"value": REGION}]}]}]
        )
    },
    "label studio, short": {
        "a.json": json.dumps([{"image": "/a.jpg", "label": [REGION | {"original_width": 200}]}])
    },
}


def only(tmp_path, files, chosen=None):
    labels, notes = read(folder(tmp_path, files), chosen)
    (found,) = labels.values()
    return found, notes


def sheets(path, format=""):
    with open_archive(path) as archive:
        return read_labels(archive, format).sheets


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", SETS)
def test_files_as_windows_saves_them(tmp_path, name, encoding):
    files = {
        file: (text.replace("\n", "\r\n") + "\r\n").encode(encoding) for file, text in SETS[name].items()
    }
    labels, notes = only(tmp_path, files, {"PIÉTON": "body"})
    assert (marks(labels), notes) == (BODY, [])


@pytest.mark.parametrize(
    "text",
    [
        "1;7;20,5;10;40;80;1;1;1",
        "1\t7\t20,5\t10\t40\t80\t1\t1\t1",
        '1,7,"20,5",10,40,80,1,1,1',
        '"1","7","20.5","10","40","80","1","1","1"',
        '"1,7,20.5,10,40,80,1,1,1"',
        "1, 7, 20.5, 10, 40, 80, 1, 1, 1",
        "1 7 20.5 10 40 80 1 1 1",
        "1.0,7.0,2.05E+01,10,40,80,1.0,1.0,1.0,,\n,,,,,,,,,,",
        ",1,7,20.5,10,40,80,1,1,1,checked twice",
        "sep=;\nGate 2, morning\nframe;id;x;y;w;h;flag;class;seen\n1;7;20.5;10;40;80;1;1;1\r",
        "id,frame,bb_width,bb_height,bb_left,bb_top\n7,1,40,80,20.5,10",
        "1,7,20.5,10,40,80,1,-4.15,7.36,",
    ],
)
def test_mot_as_spreadsheets_save_it(tmp_path, text):
    labels, _ = only(tmp_path, {"gate.csv": text})
    assert (marks(labels), labels["people"][0]["track"]) == (BODY, 7)


@pytest.mark.parametrize(
    "text",
    [
        "0 0,2025 0,5 0,2 0,8",
        "0,0.2025,0.5,0.2,0.8",
        "0\t.2025\t.5\t.2\t.8\t",
        '"0 0.2025 0.5 0.2 0.8",',
        " 0.0  0.2025 0.5 0.2 0.8,",
    ],
)
def test_yolo_as_spreadsheets_save_it(tmp_path, text):
    assert marks(only(tmp_path, {"a.txt": text}, {"0": "body"})[0]) == BODY


def test_each_row_that_is_skipped_or_repaired_is_named(tmp_path):
    rows = [
        "0 .5 .5 .2 .2",
        "0 .5 n/a .2 .2",
        "0 .5 .5 .2",
        "0 50 50 20 20",
        "0 .5 .5 0 .2",
        "0 1.5 .5 .2 .2",
    ]
    rows += ["1 .5 .5 .2 .2", "0 0 .5 .2 .2", "0 .5 .5 -.2 .2", "0 .1 .1 .3 .1 .2 .4"]
    labels, notes = only(tmp_path, {"a.txt": "\n".join(rows), "classes.txt": "person\ndog"})
    assert {note.rows: (note.action, note.why) for note in notes} == {
        "line 2": ("skipped", "“n/a” is not a number."),
        "line 3": ("skipped", "It has 3 numbers after its class, and a box has 4."),
        "line 4": ("skipped", "Its numbers are not shares of the image, from 0 to 1."),
        "line 5": ("skipped", "It has no area."),
        "line 6": ("skipped", "It lies outside the image."),
        "line 7": ("skipped", "Its class “dog” is not mapped to a part."),
        "line 8": ("repaired", "It was cut off at the image's edge."),
        "line 9": ("repaired", "Its corners were swapped."),
        "line 10": ("repaired", "It is an outline, and was replaced by the box around it."),
    }
    bodies = [[80, 40, 120, 60], [0, 40, 20, 60], [80, 40, 120, 60], [20, 10, 60, 40]]
    assert [person["body"] for person in labels["people"]] == bodies


@pytest.mark.parametrize(
    ("files", "nobody"),
    [
        ({"a.xml": voc()}, True),
        ({"labels/a.txt": ""}, True),
        ({"a.xml": voc(("commuter", (1, 1, 50, 50)))}, False),
        ({"a.xml": voc(("person", (1, 1, "", 50)))}, False),
        ({"a.txt": "could not label this one", "a.jpg": jpeg()}, False),
        ({"a.json": coco({"a.jpg": [("person", [0, 0, 90, 90])]}, iscrowd=1)}, False),
        ({"a.json": '{"images": [{"id": 1, "file_name": "a.jpg"}]}'}, False),
        ({"gt/gt.txt": "export failed", "img1/000001.jpg": jpeg()}, False),
        ({"gt/gt.txt": "", "img1/000001.jpg": jpeg()}, True),
        ({"a.xml": CVAT.format('<tag label="crowded"/>')}, False),
        ({"a.json": '[{"data": {"image": "a"}, "annotations": [{"result": [{"type": "choices"}]}]}]'}, False),
        ({"a.json": '[{"data": {"image": "a"}, "annotations": [{"result": []}]}]'}, True),
        ({"a.json": '[{"data": {"image": "a.jpg"}, "annotations": []}]'}, False),
    ],
)
def test_a_frame_is_empty_only_if_its_file_says_so(tmp_path, files, nobody):
    labels, _ = only(tmp_path, files)
    assert bool(labels and labels["nobody"]) == nobody


def test_xml_entities_are_refused(tmp_path):
    declared = voc(("&who;", (1, 1, 9, 9))).replace(
        "<annotation>", '<!DOCTYPE a [<!ENTITY who "x">]><annotation>'
    )
    with pytest.raises(BadInput, match=r"b\.xml declares XML entities"):
        read(folder(tmp_path, {"a.xml": voc(), "b.xml": declared.encode("utf-16")}))


def test_a_broken_file_is_reported_and_alone_it_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"b\.xml cannot be read as Pascal VOC\. It is not valid XML"):
        read(folder(tmp_path, {"b.xml": voc()[:-9]}))
    labels, notes = read(folder(tmp_path, {"a.xml": voc()}))
    assert (list(labels), [note.file for note in notes]) == (["a"], ["b.xml"])


def test_two_formats_in_one_folder_need_a_choice(tmp_path):
    folder(tmp_path, SETS["coco"] | SETS["voc"])
    with pytest.raises(BadInput, match=r"several formats: coco \(a.json\), voc \(a.xml\)"):
        sheets(tmp_path)
    assert [sheet.file for sheet in sheets(tmp_path, "Pascal VOC")] == ["a.xml"]
    assert [sheet.file for sheet in sheets(tmp_path / "a.json")] == ["a.json"]


def test_an_image_is_not_taken_for_one_of_its_name_elsewhere(tmp_path):
    boxes = {"cam1/a.jpg": [("head", [1, 1, 9, 9])], "cam2/a.jpg": [("head", [5, 5, 9, 9])]}
    folder(tmp_path, {"labels.json": coco(boxes), "images/cam1/A.JPG": jpeg()})
    assert [(sheet.path, len(sheet.shapes)) for sheet in sheets(tmp_path)] == [
        ("images/cam1/A.JPG", 1),
        (None, 1),
    ]


def test_people_in_two_files_are_not_doubled(tmp_path):
    text = SETS["coco"]["a.json"]
    labels, notes = only(tmp_path, {"instances.json": text, "keypoints.json": text}, {"piéton": "body"})
    assert (marks(labels), [note.labels for note in notes]) == (BODY, [1])


def test_mot_classes_and_flags(tmp_path):
    rows = ["1,1,20,10,40,80,1,1,0.3", "1,2,100,10,26,78,0,7,1", "1,3,0,0,9,9,0,3,1", "1,4,5,5,9,9,0,12,1"]
    labels, _ = only(tmp_path, {"s/gt/gt.txt": "\n".join(rows), "s/det/det.txt": "1,-1,20,10,40,80,0.9"})
    assert marks(labels) == [{"body": [20, 10, 60, 90]}, {"point": [113, 16]}]
    assert ([one["occluded"] for one in labels["people"]], labels["ignored"]) == (
        [True, False],
        [[5, 5, 14, 14]],
    )


def test_cvat_tracks_are_filled_in_between_keyframes_and_end_outside(tmp_path):
    box = '<box frame="{}" outside="{}" xtl="{}" ytl="0" xbr="100" ybr="50"/>'
    boxes = box.format(2, 0, 10) + box.format(4, 0, 30) + box.format(5, 1, 30) + box.format(9, 0, 70)
    labels, _ = read(
        folder(
            tmp_path, {"a.xml": f'<annotations><track id="3" label="person">{boxes}</track></annotations>'}
        )
    )
    found = {
        int(name): [(one["body"][0], one["track"]) for one in frame["people"]]
        for name, frame in labels.items()
    }
    assert found == {2: [(10, 3)], 3: [(20, 3)], 4: [(30, 3)], 9: [(70, 3)]}


@pytest.mark.parametrize(
    ("files", "upright"),
    [
        (
            {"a.xml": CVAT.format('<box label="body" xtl="60" ytl="40" xbr="100" ybr="60" rotation="90"/>')},
            [70, 30, 90, 70],
        ),
        (
            {
                "a.json": '[{"image": "a.jpg", "label": [{"x": 30, "y": 40, "width": 20, "height": 20,'
                ' "rotation": 90, "rectanglelabels": ["body"],'
                ' "original_width": 200, "original_height": 100}]}]'
            },
            [40, 40, 60, 80],
        ),
    ],
)
def test_a_rotated_box_becomes_the_upright_one_around_it(tmp_path, files, upright):
    labels, (note,) = only(tmp_path, files)
    assert (marks(labels), "rotated" in note.why) == ([{"body": upright}], True)


def test_loose_boxes_go_to_the_person_whose_top_they_fit():
    front, behind = [100, 60, 160, 220], [120, 30, 170, 170]
    loose = [
        ("head", [135, 31, 155, 55]),
        ("body", front),
        ("head", [119, 61, 141, 88]),
        ("body", behind),
        ("head_shoulder", [105, 60, 155, 110]),
        ("head", [125, 190, 145, 215]),
        ("point", [400, 20]),
    ]
    assert [sorted(person) for person in link(*zip(*loose, strict=True))] == [[0, 3], [1, 2, 4], [5], [6]]


def test_classes_are_mapped_in_any_spelling():
    names = ["PERSON", "Pedestrians", "Head-Shoulders", "head ", "Don't care", "Worker", "dog", "car"]
    targets = targets_of(names, parse_map(["worker=Body", "person = skip"]))
    assert list(targets.values()) == ["skip", "body", "head_shoulder", "head", "ignore", "body", None, "skip"]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["worker"], "NAME=PART"),
        (["worker=legs"], "Choose from body"),
        (["a=head", "A=body"], "both head and body"),
    ],
)
def test_a_wrong_map_names_the_cause(texts, cause):
    with pytest.raises(BadInput, match=cause):
        parse_map(texts)


@pytest.mark.parametrize(
    ("file", "split"),
    [
        ("annotations/instances_val2017.json", "val"),
        ("valid/_annotations.coco.json", "val"),
        ("test_annotation_train.odgt", "train"),
        ("train_station/labels.json", ""),
        ("smoke test/labels.json", ""),
    ],
)
def test_splits_come_from_names(file, split):
    assert split_of_file(file) == split


def test_a_split_is_found_in_the_folder_given_and_not_in_one_around_the_set(tmp_path):
    files = {"annotations/instances_train.json": SETS["coco"]["a.json"], "images/train/a.jpg": jpeg()}
    folder(tmp_path / "around" / "test", files)
    assert [(sheet.split, bool(sheet.path)) for sheet in sheets(tmp_path / "around")] == [("train", True)]
    assert sheets(folder(tmp_path / "valid", SETS["coco"]))[0].split == "val"


def test_a_table_of_corners_is_not_taken_for_mot(tmp_path):
    with pytest.raises(BadInput, match="right edge, where MOT has its width"):
        read(folder(tmp_path, {"a.csv": "frame,id,x1,y1,x2,y2\n1,7,20,10,60,90"}))
