"""Frames made here, as they leave for other tools and come back."""

import io
import json
import zipfile

from PIL import Image

from annotation.history import current_labels
from annotation.models import Dataset
from annotation.transfer.exports import export_now
from annotation.transfer.imports import import_now
from tests.annotation.datasets.pictures import picture

BODY = [20.0, 30.0, 60.0, 130.0]


def label(lead, frame):
    task = f"/api/tasks/{lead.post(f'/api/frames/{frame.pk}/task/').json()['id']}"
    saved = {"base": 0, "save_id": "first", "labels": {"people": [{"id": 1, "body": BODY}]}}
    assert lead.put(f"{task}/labels/", saved, format="json").status_code == 200
    assert lead.post(f"{task}/accept/", {"base": 1}, format="json").status_code == 200


def test_a_box_on_the_third_sample_stays_on_source_frame_10_through_mot(
    sample, record, lead, dataset, tmp_path
):
    label(lead, sample(record(), every_s=0.2)[2])
    export_now(dataset, "mot", tmp_path / "out.zip")
    import_now(tmp_path / "out.zip", "Back", started=True)
    [frame] = Dataset.objects.get(name="Back").frames.labelled()
    assert frame.source_frame == 10
    assert [person["body"] for person in current_labels([frame])[frame.pk]["people"]] == [BODY]


def test_a_sideways_photo_is_exported_upright_at_the_size_that_the_editor_had(
    upload, lead, dataset, tmp_path
):
    exif = Image.Exif()
    exif[0x0112] = 6
    upload({"phone.jpg": picture(1, (800, 600), exif=exif)})
    label(lead, frame := dataset.frames.get())
    export_now(dataset, "coco", tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        files = {name.rpartition(".")[2]: archive.read(name) for name in archive.namelist()}
    [stated], image = json.loads(files["json"])["images"], Image.open(io.BytesIO(files["jpg"]))
    assert frame.size == (stated["width"], stated["height"]) == image.size == (432, 576)
    assert not image.getexif()
