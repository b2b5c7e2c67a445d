import io
import json
import shutil
from pathlib import Path

import pytest
from django.core.management import call_command

from annotation.clips.models import Clip, ClipImport
from annotation.clips.rows import rows
from annotation.models import Dataset
from vision.errors import BadInput


def run(path, *options, dataset="New"):
    call_command(
        "import_labels", path, "--dataset", dataset, "--json", *options, stdout=(out := io.StringIO())
    )
    return json.loads(out.getvalue())


def test_the_command_makes_a_dataset_of_clips_once(db, folder, tmp_path, stored):
    path = folder("Fight/a.mp4", "noFight/b.avi")
    (path / "Fight" / "broken.mp4").write_bytes(b"words")
    shutil.copy(path / "Fight" / "a.mp4", path / "Fight" / "copy.mp4")
    (table := tmp_path / "sources.csv").write_text("path,source_group\nFight/a.mp4,one\nnoFight/b.avi,one\n")
    report = run(path)
    assert [report[key] for key in ("added", "fight", "calm", "skipped", "without_source")] == [2, 1, 1, 2, 2]
    assert "text, not video" in report["notes"][0]["why"]
    assert len({row.group for row in rows(Dataset.objects.get(holds="clips"))}) == 2

    files = stored()
    assert run(shutil.make_archive(tmp_path / "all", "zip", path), "--sources", table)["updated"] == 2
    assert stored() == files
    found = [(row.label, row.group, row.stratum) for row in rows(Dataset.objects.get())]
    assert found == [({"fight": True}, "one", "fight"), ({"fight": False}, "one", "calm")]


def test_a_preview_or_a_refusal_leaves_nothing(db, folder, stored):
    assert run(folder("fight/a.mp4"), "--preview")["fight"] == 1
    with pytest.raises(BadInput, match="--map 'odd=calm'"):
        run(folder("odd/b.mp4"))
    assert (Dataset.objects.count(), ClipImport.objects.count(), stored()) == (0, 0, [])


def test_clips_do_not_go_into_a_dataset_of_frames(db, folder):
    Dataset.objects.create(name="Stills")
    with pytest.raises(BadInput, match="holds frames, not clips"):
        run(folder("fight/a.mp4"), dataset="stills")


def test_one_file_in_both_classes_is_left_unlabelled(db, folder):
    path = folder("fight/a.mp4", "calm/b.mp4")
    shutil.copy(path / "fight" / "a.mp4", path / "calm" / "a.mp4")
    assert [run(path)[key] for key in ("fight", "calm", "unlabelled")] == [0, 1, 1]


def test_importing_again_keeps_what_a_person_changed(ml, imported, folder):
    (clip,) = imported("fight/a.mp4")
    ml.patch(f"/api/clips/{clip.pk}/", {"fight": False}, format="json")
    assert "that stays" in run(folder(), dataset="clips")["notes"][0]["why"]
    assert Clip.objects.get().fight is False


def test_an_upload_asks_about_an_unknown_class_and_plays_afterwards(ml, dataset, folder, tmp_path, run_jobs):
    packed = shutil.make_archive(tmp_path / "all", "zip", folder("<b>odd/a.avi", "calm/b.mp4"))
    with Path(packed).open("rb") as file:
        made = ml.post(f"/api/datasets/{dataset.pk}/clip-imports/", {"files": [file]}).json()
    run_jobs()
    assert "&lt;b&gt;odd" in ml.get(made["url"]).text
    ml.post(made["url"], {"class-0": "fight"})
    assert {job.state for job in run_jobs()} == {"done"}
    assert "2 clips added" in ml.get(made["url"]).text
    clip = ml.get(f"/api/datasets/{dataset.pk}/clips/?label=fight").json()["results"][0]
    reply = ml.get(clip["video_url"], HTTP_RANGE="bytes=4-7")
    assert (reply.status_code, b"".join(reply.streaming_content)) == (206, b"ftyp")


def test_deleting_the_dataset_takes_every_file(ml, dataset, imported, stored, committed):
    imported("fight/a.avi", "calm/b.mp4")
    assert len(stored()) == 5
    assert ml.post(f"/datasets/{dataset.pk}/delete/").status_code == 200
    with committed():
        ml.post(f"/datasets/{dataset.pk}/delete/", {"name": "clips"})
    assert stored() == []
