import io
import json

import pytest
from PIL import Image

from annotation import history
from annotation.models import Dataset, Frame, Revision
from annotation.transfer.models import Import
from annotation.usable import labelled_frames
from tests.annotation.labelling import Tab, add_frames, labels, make_dataset, training_frames
from tests.annotation.transfer.conftest import command
from tests.vision.formats.sets import coco, folder, jpeg, marks, voc
from tests.vision.formats.test_tool_exports import all_sets, boxes_in
from vision.errors import BadInput
from vision.formats.archive import open_archive
from vision.formats.reading import read_labels
from vision.formats.table import WRITTEN
from vision.images import read_image

BOXES = {"a.jpg": [("person", [20, 10, 40, 80]), ("Head", [30, 10, 20, 22])], "b.jpg": []}
SET = {"instances_val.json": coco(BOXES), "images/a.jpg": jpeg(10), "images/b.jpg": jpeg(20)}
PERSON = [{"body": [20, 10, 60, 90], "head": [30, 10, 50, 32]}]


def stored_marks(dataset="Platform"):
    return {frame.name: marks(found) for frame, found in labelled_frames(Dataset.objects.get(name=dataset))}


def whys(report, action):
    return [note["why"] for note in report["notes"] if note["action"] == action]


def test_frames_arrive_accepted_with_their_split_and_linked_people(bring_in):
    report = bring_in(SET | {"images/c.jpg": jpeg(30)})
    assert stored_marks() == {"a.jpg": PERSON, "b.jpg": []}
    states = Frame.objects.order_by("name").values_list("state", "split", "nobody", "small_count")
    assert list(states) == [
        ("accepted", "val", False, 1),
        ("accepted", "val", True, 0),
        ("waiting", "", False, 0),
    ]
    assert [report[key] for key in ("added", "people", "boxes", "small", "empty")] == [3, 1, 2, 1, 1]
    dataset = Dataset.objects.get()
    assert (dataset.keep_size, dataset.paused) == (True, False)


def test_boxes_of_29_and_30_px_are_judged_in_frame_pixels(bring_in):
    boxes = {"a.jpg": [("head", [0, 0, 58, 20]), ("head", [100, 0, 20, 60])]}
    report = bring_in({"a.json": coco(boxes, (1408, 1152)), "a.jpg": jpeg(size=(1408, 1152))}, "--fit")
    assert stored_marks() == {"a.jpg": [{"head": [0, 0, 29, 10]}, {"head": [50, 0, 60, 30]}]}
    (note,) = report["notes"]
    assert (note["action"], note["rows"], "Under 30 px" in note["why"]) == ("small", "annotation 1", True)
    assert Frame.objects.get().small_count == 1


def test_an_unmapped_class_leaves_its_frame_to_be_labelled_until_it_is_mapped(bring_in):
    files = {"a.xml": voc(("Commuter", (21, 11, 60, 90))), "a.jpg": jpeg()}
    report = bring_in(files, "--map", "comuter=body")
    assert whys(report, "skipped") == ["Its class “Commuter” is not mapped to a part."]
    assert whys(report, "noted") == ["It has no class “comuter” to map."]
    assert Frame.objects.values_list("state", "nobody").get() == ("waiting", False)
    assert bring_in(files, "--map", "commuter=body")["updated"] == 1
    assert stored_marks() == {"a.jpg": [{"body": [20, 10, 60, 90]}]}


@pytest.mark.parametrize("options", [(), ("--fit",), ("--model-labelled",)])
def test_importing_twice_doubles_nothing(bring_in, media_root, options):
    files = SET | {"images/a.jpg": jpeg(10, (1600, 800))}
    bring_in(files, *options)
    before = list(Frame.objects.values()), Revision.objects.count(), set(media_root.rglob("*"))
    assert bring_in(files, *options, dataset=" platform ")["unchanged"] == 2
    assert (list(Frame.objects.values()), Revision.objects.count(), set(media_root.rglob("*"))) == before


def test_another_picture_of_the_same_name_is_another_frame(bring_in):
    bring_in(SET)
    other = {"a.json": coco({"a.jpg": [("head", [0, 0, 40, 40])]}), "a.jpg": jpeg(200)}
    assert "added as set2/a.jpg" in whys(bring_in(other), "repaired")[0]
    assert bring_in(other)["unchanged"] == 1
    assert stored_marks() == {"a.jpg": PERSON, "b.jpg": [], "set2/a.jpg": [{"head": [0, 0, 40, 40]}]}


@pytest.mark.parametrize("format", [name for name in WRITTEN if not WRITTEN[name].of_captions])
def test_an_export_goes_back_onto_its_own_frames(bring_in, send_out, format):
    bring_in(SET | {"images/a.jpg": jpeg(10, (1600, 800))}, "--fit")
    before, files = stored_marks(), send_out(format)
    for source in (files, {name: text for name, text in files.items() if not name.endswith(".jpg")}):
        report = bring_in(source)
        assert (report["added"], report["frames"], stored_marks()) == (0, 2, before)
    bring_in(files, dataset="Copy")
    assert stored_marks("Copy") == before


def test_labels_without_images_are_scaled_to_the_frame_as_a_new_revision(bring_in, client_as):
    dataset = make_dataset(0)
    (frame,) = add_frames(dataset, ["gate/A.png"], source_width=1408, source_height=1152)
    tab = Tab.next(client_as("annotator"))
    tab.save(labels(0))
    entry = {"ID": "a", "gtboxes": [{"tag": "person", "vbox": [200, 100, 100, 300]}]}
    report = bring_in({"test.odgt": json.dumps(entry) + "\n" + json.dumps(entry | {"ID": "gone"})})
    assert stored_marks() == {"gate/A.png": [{"body": [100, 50, 150, 200]}]}
    assert [(note["image"], note["frames"]) for note in report["notes"]] == [("gone", 1)]
    frame.refresh_from_db()
    assert (frame.revision, frame.split, frame.claimed_by) == (2, "test", None)
    assert history.read(frame, 1) == labels(0)
    assert tab.save(labels(0, 1)).status_code == 409


@pytest.mark.parametrize(
    ("image", "size", "cause"),
    [
        ("a.jpg", (704, 576), "fits both"),
        ("cam3/a.jpg", (704, 576), "no frame of that name"),
        ("cam1/a.jpg", (576, 704), "another shape"),
    ],
)
def test_labels_are_not_put_on_a_frame_that_may_be_another(bring_in, image, size, cause):
    add_frames(make_dataset(0), ["cam1/a.png", "cam2/a.png"])
    report = bring_in({"a.json": coco({image: [("head", [0, 0, 40, 40])]}, size)})
    assert (report["frames"], cause in whys(report, "skipped")[0], stored_marks()) == (0, True, {})


def test_an_image_listed_with_no_boxes_does_not_empty_a_frame_with_people(bring_in):
    bring_in(SET)
    assert "its frame has" in whys(bring_in({"a.json": coco({"a.jpg": []})}), "skipped")[0]
    assert stored_marks()["a.jpg"] == PERSON


def test_model_labelled_frames_count_only_where_asked_for(bring_in, send_out):
    bring_in(SET, "--model-labelled", "detr")
    dataset = Dataset.objects.get()
    assert (stored_marks(), Frame.objects.get(name="a.jpg").proposal.source) == ({}, "detr")
    assert sum(len(people) for _, people in training_frames(dataset, with_model=True)) == 1
    with pytest.raises(BadInput, match="has no labelled frames"):
        send_out("coco")


def test_a_models_labels_never_replace_a_persons(bring_in):
    bring_in(SET)
    bring_in({"a.json": coco({"a.jpg": [("head", [0, 0, 40, 40])]})}, "--model-labelled")
    assert stored_marks()["a.jpg"] == PERSON
    assert Frame.objects.get(name="a.jpg").proposal.source == "a model"


@pytest.mark.parametrize(
    ("size", "box"),
    [((100, 200), [60, 0, 40, 60]), ((200, 100), [0, 0, 60, 40])],
    ids=["upright", "as stored"],
)
def test_a_jpeg_with_orientation_6_is_upright_at_one_size_everywhere(bring_in, send_out, size, box):
    picture, exif = Image.new("L", (200, 100)), Image.Exif()
    picture.paste(255, (0, 0, 60, 40))
    exif[0x0112] = 6
    picture.save(file := io.BytesIO(), "JPEG", exif=exif)
    bring_in({"a.json": coco({"a.jpg": [("person", box)]}, size), "a.jpg": file.getvalue()})
    frame = Frame.objects.get()
    assert (frame.size, stored_marks()) == ((100, 200), {"a.jpg": [{"body": [60, 0, 100, 60]}]})
    assert read_image(frame.image.path)[5:55, 65:95].min() > 200
    files = send_out("coco")
    sent = Image.open(io.BytesIO(files["images/unsplit/a.jpg"]))
    stated = json.loads(files["annotations/instances_unsplit.json"])["images"][0]
    assert (sent.size, (stated["width"], stated["height"]), 0x0112 in sent.getexif()) == (
        frame.size,
        frame.size,
        False,
    )


def cut(client, run_jobs, dataset, *recordings):
    given = {"recordings": [recording.pk for recording in recordings], "every_s": 0.2}
    assert client.post(f"/api/datasets/{dataset.pk}/sample/", given, format="json").status_code == 202
    run_jobs()
    return list(dataset.frames.order_by("place"))


def test_a_box_on_the_third_of_every_5th_frame_stays_on_source_frame_10(
    bring_in, send_out, record, client_as, run_jobs
):
    ml, recording = client_as("ml", "lead"), record("gate.mp4", count=20, size=(704, 576))
    third = cut(ml, run_jobs, make_dataset(0), recording)[2]
    tab = Tab.visit(ml, third)
    tab.save(labels(0))
    assert tab.post("accept").status_code == 200
    files = send_out("mot")
    (table,) = (text for name, text in files.items() if name.endswith("gt/gt.txt"))
    assert table.startswith(b"11,1,10,10,50,120,")
    cut(ml, run_jobs, make_dataset(0, "Again"), recording)
    bring_in({"gt.txt": table + b"12,1,10,10,50,120,1,1,1\n"}, dataset="Again")
    bring_in(files, dataset="New")
    for name in ("Again", "New"):
        (frame,) = Frame.objects.labelled().filter(dataset__name=name)
        assert (frame.source_frame, stored_marks(name)) == (10, {third.name: [{"body": [10, 10, 60, 130]}]})


def test_mot_rows_go_to_the_recording_that_their_sequence_names(bring_in, record, client_as, run_jobs):
    cut(
        client_as("ml"),
        run_jobs,
        make_dataset(0),
        record("north.mp4", count=10),
        record("south.mp4", count=10),
    )
    assert bring_in({"gt.txt": "6,1,0,0,20,40,1,1,1"})["frames"] == 0
    bring_in({"South/gt/gt.txt": "6,1,0,0,20,40,1,1,1"})
    assert Frame.objects.labelled().values_list("recording_name", "source_frame").get() == ("south.mp4", 5)


def test_an_empty_frame_is_exported_and_an_untouched_one_or_a_proposal_is_not(send_out):
    dataset = make_dataset(3, given=[labels(nobody=True), None, labels(0)])
    add_frames(dataset, ["proposed.png"], [labels(1)], model="starter")
    files = {name: text for name, text in send_out("yolo").items() if "/" in name}
    assert sorted(files) == [
        *("images/unsplit/frame-0.png", "images/unsplit/frame-2.png"),
        *("labels/unsplit/frame-0.txt", "labels/unsplit/frame-2.txt"),
    ]
    assert (files["labels/unsplit/frame-0.txt"], files["labels/unsplit/frame-2.txt"].count(b"\n")) == (b"", 1)


def test_a_damaged_image_is_reported_and_the_rest_imported(bring_in):
    report = bring_in(SET | {"images/a.jpg": b"not a picture"})
    assert ("a.jpg is not an image" in whys(report, "skipped")[0], stored_marks()) == (
        True,
        {"b.jpg": []},
    )


def test_a_preview_stores_nothing(db, tmp_path):
    text = command("import_labels", folder(tmp_path, SET), "--dataset", "Platform", "--preview")
    assert "COCO: 2 frames with 2 labels\n  person (1): body\n  Head (1): head\n2 have their image" in text
    assert not Dataset.with_hidden.exists()


def test_the_public_samples_keep_their_splits_and_points(bring_in, shared_data):
    samples = shared_data / "samples"
    for part in ("part_A", "part_B"):
        bring_in(samples / "shanghaitech" / part)
    report = bring_in(samples / "shanghaitech")
    assert (report["unchanged"], report["splits"], report["points"]) == (18, {"train": 13, "test": 5}, 4368)
    mall = bring_in(samples / "mall", dataset="Mall")
    assert (mall["splits"], mall["skipped"]["frames"]) == ({"train": 40}, 1960)
    scut = bring_in(samples / "scut_head", dataset="Heads")
    assert scut["source"]["labels"] == boxes_in(samples / "scut_head", "voc")
    states = dict(Frame.objects.filter(dataset__name="Heads").values_list("name", "state"))
    assert (states["PartA_01006.jpg"], states["PartA_00595.jpg"]) == ("waiting", "accepted")


def test_every_tool_export_is_imported_or_reported_with_its_classes_mapped(bring_in, shared_data):
    reports = {}
    for number, (path, format) in enumerate(all_sets(shared_data)):
        with open_archive(path) as archive:
            mapped = [f"--map={name}=body" for name in read_labels(archive).classes()]
        reports[path.name] = report = bring_in(path, *mapped, dataset=f"Set {number}")
        if not report["skipped"]["frames"]:
            regions_and_boxes = report["boxes"] + report["ignored"]
            assert regions_and_boxes == boxes_in(path, format), path
        assert Import.objects.latest("created_at").state == "done"
    missing = {name for name, report in reports.items() if report["skipped"]["frames"]}
    assert missing == {
        *("voc_dataset2", "mot_seq_with_seqinfo", "crowdhuman_dataset"),
        *("data.json", "data_obb.json", "data_polygons.json"),
    }
    notes = reports["data_obb.json"]["notes"]
    assert [note["image"] for note in notes if "image is missing" in note["why"]] == [
        "image1",
        "image2",
        "image3",
    ]
    tasks = json.loads((shared_data / "tool_exports/label_studio/test_export_yolo/data_obb.json").read_text())
    rotated = [
        row["id"] for task in tasks for row in task["annotations"][0]["result"] if row["value"]["rotation"]
    ]
    named = " ".join(note["rows"] for note in notes if "rotated" in note["why"])
    assert rotated
    assert all(region in named for region in rotated)
