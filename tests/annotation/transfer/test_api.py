import csv
import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.models import Dataset, Frame
from annotation.transfer.expiry import expire
from annotation.transfer.models import Export, Import
from tests.annotation.datasets.pictures import zipped
from tests.annotation.labelling import labels, make_dataset
from tests.annotation.transfer.conftest import command
from tests.vision.formats.sets import coco, jpeg, unzipped, voc
from vision.errors import BadInput

BOXES = {"a.jpg": [("Commuter", [20, 10, 40, 80])], "=gone.jpg": [("Commuter", [20, 10, 40, 80])]}
ZIP = zipped({"a.json": coco(BOXES), "a.jpg": jpeg()})


def send(client, content=ZIP, name="set.zip", **fields):
    reply = client.post(
        "/api/imports/", {"file": SimpleUploadedFile(name, content), "dataset_name": "Platform", **fields}
    )
    assert reply.status_code == 201, reply.data
    return f"/api/imports/{reply.data['id']}/"


def test_chunks_then_a_preview_then_the_import_and_its_report(lead, run_jobs, media_root):
    announced = {"dataset_name": "Platform", "name": "set.zip", "size_bytes": len(ZIP)}
    url = f"/api/imports/{lead.post('/api/imports/', announced, format='json').data['id']}/"

    def put(start, end):
        return lead.put(
            f"{url}files/?offset={start}", ZIP[start:end], content_type="application/octet-stream"
        )

    assert [put(*span).status_code for span in [(0, 300), (400, 500), (200, 400)]] == [200, 409, 200]
    assert "Only 400 of" in lead.post(f"{url}start/").data["detail"]
    assert put(400, None).data["state"] == put(400, None).data["state"] == "reading"
    run_jobs()
    preview = lead.get(url).data["preview"]
    assert preview["classes"] == [{"name": "Commuter", "count": 2, "part": None}]
    assert (preview["with_image"], preview["missing"], Dataset.with_hidden.count()) == (1, 1, 0)

    assert lead.post(f"{url}start/", {"map": {"Commuter": "legs"}}, format="json").status_code == 400
    for _ in range(2):
        assert lead.post(f"{url}start/", {"map": {"commuter": "body"}}, format="json").status_code == 202
    assert len(run_jobs()) == 1
    done = lead.get(url).data
    assert (done["state"], done["report"]["boxes"], done["dataset"]) == (
        "done",
        1,
        Frame.objects.get().dataset_id,
    )
    assert Frame.objects.get().revisions.get().author == lead.user
    assert not list((media_root / "incoming").iterdir())
    assert [note["image"] for note in lead.get(f"{url}notes/").data["results"]] == ["=gone.jpg"]
    table = csv.DictReader(io.StringIO(b"".join(lead.get(f"{url}notes/csv/")).decode("utf-8-sig")))
    assert [(row["action"], row["image"]) for row in table] == [("skipped", "'=gone.jpg")]
    assert "Imported 1 of 2 COCO labels" in lead.get(done["url"]).text


@pytest.mark.parametrize("mapped", ["Commuter=head", '{"Commuter": "head"}'])
def test_one_request_imports_a_file(lead, run_jobs, mapped):
    url = send(lead, map=mapped, start=True)
    run_jobs()
    assert lead.get(url).data["report"]["classes"][0]["part"] == "head"


def test_a_refused_zip_says_why_and_the_page_offers_the_choice_of_format(lead, run_jobs):
    outside, mixed = (
        send(lead, zipped({"../a.json": coco(BOXES)})),
        send(lead, zipped({"a.json": coco(BOXES), "a.xml": voc()})),
    )
    run_jobs()
    assert "set.zip holds a path outside itself" in lead.get(outside).data["job"]["message"]
    page = lead.get(mixed).data["url"]
    assert "several formats" in lead.get(page).text
    lead.post(page, {"format": "voc"})
    run_jobs()
    assert "None of these labels has its image" in lead.get(page).text


def test_an_export_is_a_job_then_a_zip_for_a_day(
    lead, run_jobs, media_root, django_capture_on_commit_callbacks
):
    dataset = make_dataset(2, given=[labels(0, {"id": 5, "point": [5, 5]}), None])
    assert lead.post("/api/exports/", {"dataset": dataset.pk, "format": "mall"}).status_code == 400
    url = f"/api/exports/{lead.post('/api/exports/', {'dataset': dataset.pk, 'format': 'VOC'}).data['id']}/"
    assert lead.get(f"{url}file/").status_code == 409
    send(lead)
    run_jobs()
    export = lead.get(url).data
    assert (export["report"]["unfinished"], export["report"]["not_held"][0]["what"]) == (1, "point")
    assert "JPEGImages/frame-0.png" in unzipped(b"".join(lead.get(export["file_url"])))
    for model in (Export, Import):
        model.objects.update(created_at=timezone.now() - timedelta(hours=25))
    with django_capture_on_commit_callbacks(execute=True):
        expire()
    assert [path.parent.name for path in media_root.rglob("*") if path.is_file()] == ["frames"]


@pytest.mark.parametrize(
    ("name", "out", "format", "cause"),
    [
        ("Lobby", "a.zip", "coco", "no dataset called “Lobby”. There are: Platform"),
        ("Platform", "a.zip", "csv", "not one of the formats coco, cvat"),
        ("Platform", "a.zip", "yolo", "Head points need coco or cvat"),
        ("Platform", ".", "coco", "is a folder"),
        ("Platform", "notes.txt", "coco", "not replaced"),
        ("Platform", "notes.txt/a.zip", "coco", "cannot be written"),
    ],
)
def test_a_refused_export_writes_nothing(db, tmp_path, name, out, format, cause):
    make_dataset(1, given=[labels({"id": 1, "point": [5, 5]})])
    (tmp_path / "notes.txt").write_text("keep")
    with pytest.raises(BadInput, match=cause):
        command("export_labels", name, tmp_path / out, "--format", format)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "keep")]


def test_lists_take_as_many_queries_for_many_rows_as_for_one(lead, run_jobs):
    dataset, counts = make_dataset(1, given=[labels(0)]), []
    for rows in (1, 3):
        for _ in range(rows):
            send(lead)
            lead.post(f"/datasets/{dataset.pk}/export/", {"format": "coco"})
        run_jobs()
        with CaptureQueriesContext(connection) as queries:
            for url in (
                "/datasets/import/",
                f"/datasets/{dataset.pk}/export/",
                "/api/imports/",
                "/api/exports/",
            ):
                assert lead.get(url).status_code == 200
            counts.append(len(queries))
    assert counts[0] == counts[1]
