from dataclasses import replace

import numpy as np
import pytest
import torch

from vision.counting.density import adaptive_sigmas, density_map
from vision.counting.seeing import see_still
from vision.crowdnet import training
from vision.crowdnet.decode import decode_density
from vision.crowdnet.export import load_network
from vision.crowdnet.mix import mix_of
from vision.errors import BadInput
from vision.images import read_image
from vision.kinds.table import kind_named
from vision.learning.trainer import as_input
from vision.starter.models import PEOPLE

TINY = {"batch": 2, "crop_px": 128}


@pytest.fixture(autouse=True)
def brief_calibration(monkeypatch):
    monkeypatch.setattr(training, "TYPICAL_CROPS", 3)


def relabelled(items, change):
    def label(old):
        return old | {"labels": old["labels"] | {"people": list(map(change, old["labels"]["people"]))}}

    return [replace(item, label=label(item.label)) for item in items]


def test_fine_tuning_learns_a_cameras_way_of_boxing_and_int8_keeps_it(train, scores, frames):
    def wider(person):
        x1, y1, x2, y2 = person["body"]
        return person | {"body": [x1 - 0.6 * (x2 - x1), y1, x2 + 0.6 * (x2 - x1), y2]}

    wide = relabelled(frames, wider)
    values = kind_named("crowdnet").presets["fine-tune"].values | TINY | {"steps": 50, "learning_rate": 2e-3}
    tuned = train("crowdnet", wide[:26], [], given={"models": {"start": PEOPLE}}, **values)
    assert scores(tuned, wide[36:])["ap50_body"] > scores(PEOPLE, wide[36:])["ap50_body"] + 0.3

    picture = read_image(frames[31].path)
    for model in (tuned, PEOPLE):
        with torch.no_grad():
            exact = decode_density(load_network(model.folder)(as_input(picture))[0].numpy()).sum()
        assert decode_density(model.load().maps(picture)).sum() == pytest.approx(exact, rel=0.08)


def test_an_accurate_crowdnet_that_saw_no_box_draws_none(train, frames):
    def point(person):
        return person | {"body": None, "head_shoulder": None, "head": None, "point": person["head"][:2]}

    model = train("crowdnet", relabelled(frames[1:3], point), [], size="accurate", steps=1, **TINY).load()
    picture = read_image(frames[1].path)
    assert model.parts == ()
    assert not len(model.see(picture, (704, 576), min_score=1e-6).boxes)


def test_mcnn_learns_where_the_heads_are(train, scores, frames):
    model = train("mcnn", validation=[], steps=90, batch=4, crop_px=64, scale=0.25, learning_rate=0.01)
    figures = scores(model)
    assert figures["correlation"] > 0.8
    assert "ap50_body" not in figures
    seen = see_still(model.load(), read_image(frames[31].path))
    assert len(seen.heads_xy) == round(seen.density.sum()) > 0


@pytest.mark.parametrize(
    "heads", [[], [[50, 50]], [[0, 0], [100, 80]], [[9, 9]] * 4, [[9, 9], [9, 9], [60, 9]]]
)
def test_a_geometry_adaptive_map_sums_to_the_count(heads):
    heads = np.reshape(heads, (-1, 2)).astype(float)
    blur = np.clip(adaptive_sigmas(heads), 2, 10) / 4
    assert density_map(heads, (100, 80), (25, 20), blur).sum() == pytest.approx(len(heads), abs=1e-4)


def test_a_heads_blur_follows_its_three_nearest():
    assert adaptive_sigmas(np.array([[0.0, 0], [10, 0], [0, 20], [30, 0], [500, 0]]))[0] == pytest.approx(6)


def test_a_mix_file_names_every_dataset(frames, tmp_path):
    items, file = [*frames[:4], replace(frames[4], dataset="Gate")], tmp_path / "mix.json"
    assert [(part.share, places) for part, places in mix_of(items, None)] == [(2, [0, 1, 2, 3]), (1, [4])]
    file.write_text('{"HALL": {"share": 1}, "gate": {"share": 3}}', "utf-8-sig")
    assert [part.share for part, _ in mix_of(items, file)] == [1, 3]
    for text, words in (('{"hall": {"share": 1}}', "no share for Gate"), ("hall=1", "must be JSON")):
        file.write_text(text)
        with pytest.raises(BadInput, match=words):
            mix_of(items, file)


def test_frames_with_nobody_in_them_are_refused(train, frames):
    with pytest.raises(BadInput, match="No training frame has a person"):
        train("mcnn", frames[:1])
