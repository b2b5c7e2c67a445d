import io
import json
from pathlib import Path

import pytest
from django.core.management import call_command
from PIL import Image

from footage.models import Camera, Recording, Site
from footage.scene import scene_of
from inference.intake import parse_lines
from inference.models import Analysis, Incident, Measurement
from jobs.models import Job
from tests.inference.footage import crowd_clip, slow_clip
from tests.vision.video.clips import cut_off, make_clip, wipe
from vision.errors import BadInput
from vision.video import Video

pytestmark = pytest.mark.django_db


def run(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def analyse(*arguments):
    return json.loads(run("analyse", *arguments, "--json"))


def totals(report):
    return [(line["in"], line["out"]) for line in report["lines"]]


def test_the_process_prints_json_alone_and_loads_nothing_that_it_does_not_need(crowdlens, tmp_path):
    clip = make_clip(tmp_path / "Gleis 3, Süd.mp4", 25)
    done = crowdlens("analyse", clip, "--line", "48,0,48,64", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    report = json.loads(done.stdout)
    facts = {
        "duration": 1,
        "frames": 25,
        "width": 96,
        "height": 64,
        "incidents": [],
        "gaps": [],
    }
    assert {key: report[key] for key in facts} == facts
    assert (report["url"], report["camera"], totals(report)) == ("/review/recordings/1/", clip.stem, [(0, 0)])
    assert [sample["t"] for sample in report["samples"]] == [0, 0.2, 0.4, 0.6, 0.8]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "celery", "scipy", "rest_framework.views"}

    refused = crowdlens("analyse", clip, "--line", "1,2,3", "--json")
    assert (refused.returncode, refused.stdout, len(refused.stderr.splitlines())) == (2, "", 1)


def test_given_lines_are_counted_in_order_and_leave_the_camera_as_it_was(camera):
    scene = scene_of(camera)
    given = analyse(crowd_clip(), "--camera", " GATE ", "--line", "352,576,352,57.6", "--line", "0,0,704,0")
    minutes = Measurement.objects.values_list("summary", flat=True)
    before = list(minutes)
    plain = analyse(crowd_clip(), "--camera", "gate")
    [(inward, outward)] = totals(plain)
    assert inward != outward
    assert before
    assert totals(given) == [(outward, inward), (0, 0)]
    assert (given["samples"], given["incidents"]) == (plain["samples"], plain["incidents"])
    assert (scene_of(Camera.objects.get()), list(minutes.all())) == (scene, before)
    assert (Recording.objects.count(), Incident.objects.count()) == (1, 1)
    assert Recording.objects.get().review_url == plain["url"]


@pytest.mark.parametrize("options", [(), ("--camera", "Gate")])
def test_different_files_with_one_name_and_time_each_get_their_own_answer(tmp_path, options):
    clips = []
    for seconds in (2, 3):
        (folder := tmp_path / str(seconds)).mkdir()
        clips.append(slow_clip(folder / "2026-03-02 12-00-00.mp4", seconds))
    reports = [analyse(clip, *options) for clip in (*clips, clips[0])]
    assert [len(report["samples"]) for report in reports] == [2, 3, 2]
    assert reports[0]["url"] == reports[2]["url"] != reports[1]["url"]
    assert Camera.objects.count() == (1 if options else 2)


def test_the_summary_reads_well(tmp_path):
    clip = cut_off(slow_clip(tmp_path / "clip.mp4", 6), 3)
    lines = run("analyse", clip, "--line", "48,0,48,64").splitlines()
    assert lines[0] == "clip.mp4: 6.0 s, 6 frames of 96x64, camera “clip”"
    assert lines[2:5] == ["Given line 1: 0 in, 0 out", "No data from 3.0 s to 6.0 s", "No incidents"]


@pytest.mark.parametrize(
    "text",
    ["48,0,48,64", " 48, 0, 48, 64 ", "48 0 48 64", "(48,0),(48,64)", "48.0;0;48;64", "[48, 0, 48, 64]"],
)
def test_a_line_may_be_spelt_in_several_ways(text):
    assert parse_lines([text], (96, 64))[0]["points"] == [[0.5, 0], [0.5, 1]]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("notes.mp4", ("--camera", "New"), "text, not video"),
        ("missing.mp4", (), "no file"),
        ("clip.mp4", ("--camera", "New", "--line", "1,2,3"), "not four numbers"),
        ("clip.mp4", ("--line", "a,b,c,d"), "not four numbers"),
        ("clip.mp4", ("--line", "5,5,5,5"), "too short"),
        ("clip.mp4", ("--line", "0.5,0.1,0.5,0.6"), "too short"),
        ("clip.mp4", ("--line", "nan,0,5,60"), "outside the picture"),
        ("clip.mp4", ("--line", "100,0,100,64"), "96x64"),
        ("clip.mp4", ("--line", "48,0,48,64") * 33, "Up to 32"),
        ("clip.mp4", ("--camera", " "), "from 1 to 100 characters"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(tmp_path, media_root, name, options, cause):
    make_clip(tmp_path / "clip.mp4", 5)
    (tmp_path / "notes.mp4").write_text("Not a video.\n")
    with pytest.raises(BadInput, match=cause):
        run("analyse", tmp_path / name, *options)
    assert not any(model.objects.exists() for model in (Site, Camera, Recording, Analysis, Job))
    assert not list(media_root.iterdir())


def test_a_file_that_does_not_fit_on_the_disk_leaves_no_camera(tmp_path, monkeypatch):
    monkeypatch.setattr("footage.files.RESERVE_BYTES", 10**18)
    with pytest.raises(BadInput, match="too full"):
        run("analyse", make_clip(tmp_path / "clip.mp4", 5))
    assert not Camera.objects.exists()


def test_damage_and_a_lost_tail_are_gaps_and_never_zeros(tmp_path):
    clip = cut_off(wipe(slow_clip(tmp_path / "clip.mp4", 50), 5, 32), 37)
    report = analyse(clip)
    assert report["duration"] == 50
    assert report["gaps"] == [{"start": 5, "end": 33}, {"start": 37, "end": 50}]
    assert [sample["t"] for sample in report["samples"]] == [0, 1, 2, 3, 4, 33, 34, 35, 36]
    assert sum(minute.seconds for minute in Measurement.objects.all()) == 9


UPRIGHT = {
    "BA_MW_D.264": (176, 144),
    "clip.mp4": (320, 240),
    "entry24-segment3.ts": (1280, 720),
    "girlshy.h265": (316, 240),
    "no-initial-keyframe.ts": (640, 352),
    "sar_2x1.mp4": (640, 360),
    "sideways movie.mov": (480, 640),
    "video_0.mov": (568, 320),
    "video_90.mov": (320, 568),
}


def test_every_container_is_analysed_upright_and_to_its_end(shared_data):
    for path in (shared_data / "containers").iterdir():
        report = analyse(path)
        times = [sample["t"] for sample in report["samples"]]
        head_s = report["gaps"][0]["end"] if report["gaps"] else 0
        assert (report["width"], report["height"]) == UPRIGHT[path.name]
        assert times == sorted(set(times)), path.name
        assert times[0] - head_s <= 1, path.name
        step_s = max(0.2, report["duration"] / report["frames"])
        assert report["duration"] - times[-1] < 2 * step_s, path.name
        assert abs(len(times) - (report["duration"] - times[0]) / step_s) <= 2, path.name
    assert Recording.objects.count() == len(UPRIGHT)


def test_count_prints_a_line_an_image(tmp_path):
    crowd, empty = tmp_path / "crowd é.png", tmp_path / "empty.jpg"
    Image.fromarray(next(Video(crowd_clip()).frames()).bgr()[..., ::-1]).save(crowd)
    Image.new("RGB", (320, 240), "grey").save(empty)
    first, second = map(json.loads, run("count", crowd, empty, "--model", "Starter", "--json").splitlines())
    assert (Path(first["path"]), Path(second["path"])) == (crowd, empty)
    assert first["count"] > 5 > 0.5 > second["count"]
    assert len(first["heads"]) == round(first["count"])
    assert {box["part"] for box in first["boxes"]} == {"body", "head_shoulder", "head"}
    assert run("count", crowd).split(maxsplit=1) == [f"{first['count']:.1f}", f"{crowd}\n"]
    with pytest.raises(BadInput, match="The models are: starter"):
        run("count", crowd, "--model", "best")
    with pytest.raises(BadInput, match=r"missing\.jpg cannot be read"):
        run("count", tmp_path / "missing.jpg")
