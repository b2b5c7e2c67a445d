import json

import pytest

from tests.vision.formats.sets import coco, folder, jpeg
from vision.errors import BadInput
from vision.formats.archive import open_archive
from vision.formats.reading import read_labels

A1, A2, B = "A dog runs, then sits.", "Two people wait.", 'A sign says "exit"; café.'
QUOTED_B = '"A sign says ""exit""; café."'


def read(tmp_path, files, format=""):
    with open_archive(
        folder(tmp_path, {"images/a.jpg": jpeg(), "images/b 1.jpg": jpeg(), **files})
    ) as archive:
        return read_labels(archive, format)


def captions_of(found):
    return {sheet.path: sheet.captions for sheet in found.sheets}


@pytest.mark.parametrize(
    "text",
    [
        f"a.jpg#0\t{A1}\na.jpg#1\t{A2}\nb 1.jpg#0\t{B}\n",
        f"a.jpg#0 {A1}\r\n\r\na.jpg#1   {A2}\r\nb 1.jpg#0 {B}",
        f'image,caption\na.jpg,"{A1}"\na.jpg,{A2}\nb 1.jpg,{QUOTED_B}\n',
        f"image,caption\na.jpg,{A1}\na.jpg,{A2}\nb 1.jpg,{B}\n",
        f"a.jpg,{A1}\nA.JPG, {A2}\nb 1.jpg,{B}\n",
        f"\ufeffOur captions\n\nImage;Caption;\na.jpg;{A1};\na.jpg;{A2};\nb 1.jpg;{QUOTED_B};\n",
        f"image_name| comment_number| comment\na.jpg| 0| {A1}\na.jpg| 1| {A2}\nb 1.jpg| 0| {B}\n",
        f'id,caption,file name\n1,"{A1}",a.jpg\n2,"Two people\nwait.",a.jpg\n3,{QUOTED_B},b 1.jpg\n',
        f"image_id\tcaption_1\tcaption_2\na\t{A1}\t{A2}\nb 1\t{B}\t\n",
        f"Bild;Beschreibung\na.jpg;{A1}\na.jpg;{A2}\nb 1.jpg;{B}\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(tmp_path, text):
    found = read(tmp_path, {"captions.txt": text})
    assert found.format.name == "flickr8k"
    assert captions_of(found) == {"images/a.jpg": [A1, A2], "images/b 1.jpg": [B]}


def test_each_bad_row_is_named_and_takes_no_other_with_it(tmp_path):
    rows = ['a.jpg#0\t"A stray quote', f"a.jpg#1\t{A2}", "a.jpg#2\t .", f"a.jpg#3\t{'long ' * 101}"]
    rows += ["no image here", f"a.jpg#4\t{A2}\tsomething else", f"gone.jpg.1#0\t{A2}"]
    found = read(tmp_path, {"Flickr8k.token.txt": "\n".join(rows)})
    kept, gone, _ = found.sheets
    assert kept.captions == ['"A stray quote', A2]
    notes = [*kept.faults(), *found.notes, *gone.skipped("Its image is missing.")]
    assert [(note.rows, note.why[:22]) for note in notes] == [
        ("line 3", "The caption is empty."),
        ("line 4", "The caption is over th"),
        ("line 5", "It names no image."),
        ("line 6", "It has several columns"),
        ("line 7", "Its image is missing."),
    ]


def test_flickr8k_as_published_gives_its_splits_and_no_other_captions(tmp_path):
    files = {
        "Flickr8k.token.txt": f"a.jpg#0\t{A2}\nb 1.jpg#0\t{B}\n",
        "Flickr8k.lemma.token.txt": "a.jpg#0\ttwo person wait\n",
        "ExpertAnnotations.txt": "a.jpg\tb 1.jpg#0\t1\t1\t2\n",
        "Flickr_8k.devImages.txt": "a.jpg\n",
        "Flickr_8k.testImages.txt": "b 1.jpg\n",
    }
    found = read(tmp_path, {f"Flickr8k_text/{name}": text for name, text in files.items()})
    assert [(sheet.captions, sheet.split) for sheet in found.sheets] == [([A2], "val"), ([B], "test")]


def test_coco_gives_its_boxes_unless_its_captions_are_asked_for(tmp_path):
    rows = [{"id": 7, "image_id": 1, "caption": f" {A2}\n"}, {"id": 8, "image_id": 1, "caption": None}]
    captions = json.dumps({"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": rows})
    boxes = coco({"a.jpg": [("person", [0, 0, 40, 40])]})
    files = {"annotations/captions_val2017.json": captions, "annotations/instances_val2017.json": boxes}
    found = read(tmp_path, files)
    assert found.format.name == "coco"
    assert [note.why for note in found.notes] == [
        "It holds captions. To import them, choose the format coco_captions."
    ]
    sheet = read(tmp_path, files, "COCO captions").sheets[0]
    assert (sheet.captions, sheet.split, [note.rows for note in sheet.faults()]) == (
        [A2],
        "val",
        ["annotation 8"],
    )


def test_a_table_of_boxes_is_not_taken_for_captions(tmp_path):
    with pytest.raises(BadInput, match="holds no labels"):
        read(tmp_path, {"boxes.csv": "filename,class,x1,y1,x2,y2\na.jpg,tall person,1,2,30,40\n"})
