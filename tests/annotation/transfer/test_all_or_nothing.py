import io
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from annotation.models import Dataset, Frame, Revision
from annotation.transfer import importing
from jobs.claims import cancel
from jobs.models import Job
from tests.annotation.labelling import add_frames, make_dataset
from tests.product import environment
from tests.vision.formats.sets import coco, folder, jpeg
from vision.errors import BadInput

NAMES = [f"{number}.jpg" for number in range(6)]
HEAD = [("head", [0, 0, 40, 40])]
SET = {"a.json": coco(dict.fromkeys(NAMES, HEAD))} | {name: jpeg(shade) for shade, name in enumerate(NAMES)}
KILLED_BEFORE_COMMIT = """
import os, signal, django
os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()
from annotation.transfer import importing
from portal.cli import main
importing._Work.commit = lambda _: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2)


@pytest.fixture
def everything(media_root):
    def take():
        files = {path for path in media_root.rglob("*") if path.is_file()}
        return (
            list(Dataset.with_hidden.values()),
            list(Frame.objects.values()),
            Revision.objects.count(),
            files,
        )

    return take


@pytest.mark.parametrize("dataset", ["Platform", "New"])
def test_an_image_past_the_limit_refuses_the_whole_import(bring_in, everything, dataset):
    bring_in({"0.jpg": SET["0.jpg"], "a.json": coco({"0.jpg": []})})
    before = everything()
    Image.new("1", (9000, 8000)).save(huge := io.BytesIO(), "PNG")
    with pytest.raises(BadInput, match=r"5\.jpg is over the limit of 64 megapixels"):
        bring_in(SET | {"5.jpg": huge.getvalue()}, dataset=dataset)
    assert everything() == before


def test_nothing_shows_before_the_end_and_cancelling_leaves_nothing(
    bring_in, everything, monkeypatch, client_as
):
    make_dataset(1)
    before, lead, commit = everything(), client_as("lead"), importing._Work.commit

    def cancel_first(work):
        assert (Frame.objects.count(), Frame.objects.visible_to(lead.user).count()) == (7, 1)
        assert lead.get("/api/datasets/").json()["count"] == 1
        cancel(Job.objects.get())
        commit(work)

    monkeypatch.setattr(importing._Work, "commit", cancel_first)
    with pytest.raises(BadInput, match="cancelled"):
        bring_in(SET)
    assert everything() == before


def test_a_name_taken_meanwhile_fails_the_import_whole(bring_in, monkeypatch):
    dataset, commit = make_dataset(0), importing._Work.commit
    monkeypatch.setattr(
        importing._Work, "commit", lambda work: (add_frames(dataset, ["3.JPG"]), commit(work))
    )
    with pytest.raises(BadInput, match="was changed during the import"):
        bring_in(SET)
    assert list(Frame.objects.values_list("name", flat=True)) == ["3.JPG"]


def test_the_last_step_takes_as_many_statements_for_many_frames_as_for_few(bring_in, monkeypatch):
    commit, counts = importing._Work.commit, []

    def counted(work):
        with CaptureQueriesContext(connection) as queries:
            commit(work)
        counts.append(len(queries))

    monkeypatch.setattr(importing._Work, "commit", counted)
    for size in (2, 40):
        make_dataset(size, f"Of {size}")
        known = {f"frame-{number}.png": HEAD for number in range(size)}
        new = {f"{number}.jpg": jpeg(number) for number in range(size)}
        report = bring_in(
            {"a.json": coco(known | dict.fromkeys(new, HEAD), (704, 576))} | new, dataset=f"Of {size}"
        )
        assert (report["added"], report["updated"]) == (size, size)
    assert counts[0] == counts[1]


def test_what_a_killed_import_left_never_shows_and_is_cleared(crowdlens, tmp_path):
    def query(sql):
        with (
            closing(sqlite3.connect(crowdlens.home / "database" / "crowdlens.sqlite3")) as database,
            database,
        ):
            return database.execute(sql).fetchall()

    arguments = ["import_labels", str(folder(tmp_path / "set", SET)), "--dataset", "Platform"]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_BEFORE_COMMIT, *arguments], env=environment(crowdlens.home)
    )
    assert killed.returncode == -signal.SIGKILL
    assert query("SELECT hidden FROM annotation_dataset") == [(1,)]
    query("UPDATE jobs_job SET heartbeat_at = '2020-01-01 00:00:00'")
    done = crowdlens(*arguments)
    assert (done.returncode, done.stderr, "6 frames added" in done.stdout) == (0, "", True)
    assert query("SELECT name, hidden FROM annotation_dataset") == [("Platform", 0)]
    assert len(query("SELECT id FROM annotation_frame")) == len(list(crowdlens.home.rglob("*.jpg"))) == 6
