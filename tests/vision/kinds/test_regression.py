from dataclasses import replace

import cv2
import numpy as np
import pytest
import torchvision
from safetensors.torch import save_file
from scipy.io import savemat

from vision.counting.examples import examples_of
from vision.counting.seeing import paired, see_still
from vision.errors import BadInput
from vision.images import read_image
from vision.regression import alexnet, perspective
from vision.starter.models import PEOPLE

ALWAYS_THE_MEAN = 4.5  # its error on these frames


@pytest.fixture(scope="module")
def blocks(train):
    return train("block-regression")


def test_block_regression_counts_from_24_numbers_in_any_light(blocks, scores, frames):
    model, picture = blocks.load(), read_image(frames[31].path)
    assert scores(blocks)["mae"] < ALWAYS_THE_MEAN / 2
    assert model.features(picture).shape == (24,)
    assert model.count(cv2.convertScaleAbs(picture, alpha=0.7)) == pytest.approx(model.count(picture), abs=1)


def test_each_camera_has_a_background_of_its_own(train, scores, frames, tmp_path):
    other = [replace(item, camera="Other", path=tmp_path / item.name) for item in frames]
    for item, new in zip(frames, other, strict=True):
        cv2.imwrite(str(new.path), 255 - read_image(item.path)[:, ::-1])
    model = train("block-regression", frames[:30] + other[:30], [])
    assert max(scores(model)["mae"], scores(model, other[30:])["mae"]) < ALWAYS_THE_MEAN / 2


def test_a_regressor_names_no_heads_alone_and_shares_its_count_among_a_detectors(blocks, frames):
    picture = read_image(frames[31].path)
    alone, both = see_still(blocks.load(), picture), see_still(paired(blocks.load(), PEOPLE.load()), picture)
    assert not len(alone.heads_xy)
    assert both.people.count == pytest.approx(alone.people.count, abs=0.06)
    assert both.density.sum() == pytest.approx(alone.people.count, abs=0.01)
    assert len(both.heads_xy) == round(alone.people.count) > 5


def test_perspective_from_bodies_weighs_far_rows_more(frames):
    weights = perspective.fitted(examples_of(frames), 240)
    assert weights[40] > 2 * weights[200] > 0
    assert perspective.fitted(examples_of(frames[:1]), 240) is None


@pytest.mark.parametrize(
    "content",
    [b"3\n2.0\n1\n", b"Gate 2\r\nweight;\r\n\r\n3,0;\r\n2;\r\n1;\r\n;\r\n", "3\n2\n1".encode("utf-16")],
)
def test_a_perspective_file_reads_as_people_save_it(tmp_path, content):
    (tmp_path / "a.CSV").write_bytes(content)
    savemat(tmp_path / "a.mat", {"pMapN": np.repeat([[3.0], [2], [1]], 4, axis=1)})
    for name in ("a.CSV", "a.mat"):
        assert perspective.imported(tmp_path / name, 3).tolist() == [1.5, 1, 0.5]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.csv", "1;2\n3;4", "Line 1"),
        ("a.csv", "1\n0", "positive"),
        ("a.csv", "", "positive"),
        ("a.mat", "1", "MATLAB"),
    ],
)
def test_a_bad_perspective_file_is_refused(tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    with pytest.raises(BadInput, match=words):
        perspective.imported(tmp_path / name, 3)


@pytest.mark.parametrize(("layer", "values", "share"), [("early", 256, 0.5), ("last", 1280, 0.9)])
def test_embedding_svr_counts(train, scores, frames, layer, values, share):
    model = train("embedding-svr", layer=layer, width_px=320)
    assert model.load().features(read_image(frames[1].path)).shape == (values,)
    assert scores(model)["mae"] < ALWAYS_THE_MEAN * share


@pytest.mark.parametrize("backbone", ["no_such_net", "local-dir:/tmp", "hf-hub:timm/resnet18.a1_in1k"])
def test_a_backbone_is_a_name_that_timm_lists(train, backbone):
    with pytest.raises(BadInput, match="timm has no pretrained network"):
        train("embedding-svr", backbone=backbone)


def test_alexnet_gives_4096_values_from_a_weights_file(train, frames, tmp_path):
    save_file(torchvision.models.alexnet().state_dict(), file := tmp_path / "alexnet.safetensors")
    model = train("embedding-svr", frames[:3], [], given={"files": {"weights": file}}, backbone="alexnet")
    assert model.load().features(read_image(frames[1].path)).shape == (4096,)
    file.write_text("not weights")
    with pytest.raises(BadInput, match="not a safetensors file"):
        alexnet.from_imagenet(file)


@pytest.mark.parametrize(("counter", "hidden"), [(None, False), (PEOPLE, True)])
def test_fusion_counts_nobody_twice(train, scores, frames, counter, hidden):
    models = {"detector": PEOPLE} | ({"counter": counter} if counter else {})
    fusion = train("fusion", frames[:20], [], given={"models": models}, threshold=0.5, hidden=hidden)
    figures = scores(fusion)
    assert abs(figures["bias"]) <= figures["mae"] < 1.5
    assert figures["ap50_body"] > 0.8
