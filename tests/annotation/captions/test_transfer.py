import pytest

from annotation.captions.rows import rows
from annotation.models import Dataset
from tests.annotation.transfer.conftest import bring_in, send_out  # noqa: F401
from tests.vision.formats.sets import coco, jpeg
from vision.errors import BadInput

IMAGES = {"images/a.jpg": jpeg(10), "images/b.jpg": jpeg(200)}
ODD = '"Halt", says a <b>sign</b> =1+1 in 駅.'
SET = {
    **IMAGES,
    "captions.tsv": f"a.jpg\tTwo people wait.\na.jpg\tA train is in.\nb.jpg\t{ODD}\nb.jpg\t\nc.jpg\tLost",
    "Flickr_8k.testImages.txt": "b.jpg\n",
}
STORED = [("a.jpg", "", ["Two people wait.", "A train is in."]), ("b.jpg", "test", [ODD])]


def stored(name="Platform"):
    return [(row.name, row.split, row.label["captions"]) for row in rows(Dataset.objects.get(name=name))]


def test_captions_come_in_with_each_skipped_row_named_and_only_once(bring_in):  # noqa: F811
    report = bring_in(SET)
    assert (report["added"], report["captions"]) == (2, 3)
    assert [(note["image"], note["rows"]) for note in report["notes"]] == [
        ("b.jpg", "line 4"),
        ("c.jpg", "line 5"),
    ]
    assert Dataset.objects.get().paused
    assert bring_in(SET)["unchanged"] == 2
    assert stored() == STORED


def test_captions_without_images_join_frames_and_leave_their_people(bring_in):  # noqa: F811
    bring_in({**IMAGES, "boxes.json": coco({"a.jpg": [("person", [0, 0, 40, 80])], "b.jpg": []})})
    assert bring_in({"captions.csv": "image,caption\nA.JPG,Someone stands.\n"})["updated"] == 1
    dataset = Dataset.objects.get()
    assert (dataset.paused, dataset.frames.get(name="a.jpg").people_count) == (False, 1)
    assert stored() == [("a.jpg", "", ["Someone stands."])]


@pytest.mark.parametrize("format", ["coco_captions", "flickr8k"])
def test_an_export_comes_back_the_same(bring_in, send_out, format):  # noqa: F811
    bring_in(SET)
    bring_in(send_out(format), dataset="Copy")
    assert stored("Copy") == STORED


def test_a_models_captions_are_not_exported_and_give_way_to_a_persons(bring_in, send_out):  # noqa: F811
    bring_in(SET, "--model-labelled")
    assert {row.standing for row in rows(Dataset.objects.get())} == {"model"}
    with pytest.raises(BadInput, match="no captions that a person"):
        send_out("flickr8k")
    bring_in({"captions.csv": "image,caption\na.jpg,Two people wait.\n"})
    first = next(rows(Dataset.objects.get()))
    assert (first.standing, first.label) == ("accepted", {"captions": ["Two people wait."]})
