import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from tests.vision.fights.scenes import STEP_S, clip, filmed, scene
from vision.errors import BadInput
from vision.fights.examples import gather
from vision.fights.fitting import folds_of
from vision.fights.sighting import THRESHOLDS
from vision.fights.watching import LEAD_IN_S
from vision.kinds.stored import Stored
from vision.kinds.table import kind_named
from vision.kinds.training import Training

FUSION = kind_named("fight-fusion")
TINY = "lcnet_050.ra2_in1k"


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("fights")


@pytest.fixture(scope="module")
def clips(work):
    return [clip(work, seed, bool(seed % 2)) for seed in range(20)]


@pytest.fixture(scope="module")
def train(work):
    def run(name, items, models=None, files=None, **values):
        kind, out = kind_named(name), Path(tempfile.mkdtemp(dir=work))
        parameters = kind.parameters(**values)
        kind.check(items, parameters)
        kind.train(Training(items, [], out, work, work, models=models or {}, files=files or {}), parameters)
        return Stored("", name, out)

    return run


@pytest.fixture(scope="module")
def fused(train, clips):
    return train("fight-fusion", clips[:16], differences=False)


def scores_of(model, items):
    return {score.key: score.value for score in FUSION.evaluate(model.load(), items, lambda _: None).scores}


@pytest.mark.parametrize(
    ("name", "values"),
    [("fight-flow", {}), ("fight-tracklets", {}), ("fight-fusion", FUSION.presets["paper"].values)],
)
def test_each_kind_tells_unseen_fights_from_walkers(train, clips, name, values):
    assert scores_of(train(name, clips[:16], **values), clips[16:])["auc"] == 1


def test_a_network_from_a_weights_file_is_stored_at_half_the_size(train, clips, work):
    import timm
    from safetensors.torch import save_file

    save_file(timm.create_model(TINY).state_dict(), weights := work / "weights.safetensors")
    model = train("fight-differences", clips[:6], files={"weights": weights}, backbone=TINY)
    assert (model.folder / "differences.onnx").stat().st_size < weights.stat().st_size / 2
    assert 0 <= scores_of(model, clips[16:18])["brier"] <= 1


def test_a_report_has_a_curve_and_its_worst_case_first(fused, clips):
    wrong = replace(clips[17], label={"fight": False})
    report = FUSION.evaluate(fused.load(), [clips[16], wrong, clips[19]], lambda _: None)
    assert (report.cases[0].item, report.cases[0].text[:11]) == (17, "False alarm")
    assert (report.curves[0].points[0], report.curves[0].points[-1]) == ([0, 0], [1, 1])
    json.dumps(asdict(report), allow_nan=False)


def test_one_class_alone_is_scored_without_a_curve(fused, clips):
    assert scores_of(fused, clips[16:17]).keys() == {"false_alarms", "brier"}


def test_too_few_clips_or_still_ones_are_refused_with_the_reason(train, clips, work):
    with pytest.raises(BadInput, match="these have 2 and 3"):
        train("fight-flow", clips[:5])
    still = replace(clips[0], path=filmed(work / "still.mp4", scene(0, walkers=0)))
    with pytest.raises(BadInput, match="Something moves in 0 of the clips with no fight"):
        train("fight-flow", [*clips[1:6:2], still, still, still])


def test_calibration_holds_whole_sources_out(clips, work):
    examples = gather(clips[:16], ["flow"], Training([], [], work, work, work), lambda _: None)
    groups = np.array([item.group for item in clips[:16]])
    folds, by_source = folds_of(examples, groups, seed=0)
    assert by_source
    assert (np.sum(folds, axis=0) == 1).all()
    assert not any(set(groups[examples.clip[held]]) & set(groups[examples.clip[~held]]) for held in folds)


def test_clips_of_one_source_still_train(train, clips):
    model = train("fight-flow", [replace(item, group="one") for item in clips[:16]])
    assert scores_of(model, clips[16:])["auc"] == 1


def test_features_are_found_by_checksum_without_the_file(train, clips):
    known = [replace(item, checksum=f"sum{item.id}") for item in clips[:6]]
    first = train("fight-flow", known)
    assert train("fight-flow", [replace(item, path=Path("gone")) for item in known]).version == first.version


def test_one_false_alarm_is_enough_to_fine_tune_on(train, fused, clips):
    false_alarm = [replace(clips[17], label={"fight": False})]
    tuned = train("fight-fusion", false_alarm, {"start_from": fused}, start_from="parent")
    assert scores_of(tuned, false_alarm)["brier"] < scores_of(fused, false_alarm)["brier"]
    assert scores_of(tuned, [clips[16], clips[19]])["auc"] == 1


def watched(model, pictures, first=0):
    with ThreadPoolExecutor(2) as pool:
        watch = model.load().watch(pool)
        found = [watch.see(number * STEP_S, pictures[number]) for number in range(first, len(pictures))]
        return [one.result() for one in found]


def test_a_watch_finds_when_and_where_and_resumes_with_the_same_results(fused):
    pictures = scene(50, count=36, fight_at=(0.3, 0.7), fight_from=20)
    whole = watched(fused, pictures)
    over = [number for number, one in enumerate(whole) if one.confidence >= THRESHOLDS["normal"]]
    assert 20 <= over[0] <= 30
    x1, y1, x2, y2 = whole[-1].where
    assert x1 < 0.3 < x2
    assert y1 < 0.7 < y2
    lead_in = round(LEAD_IN_S / STEP_S)
    assert watched(fused, pictures, first=25 - lead_in)[lead_in:] == whole[25:]
