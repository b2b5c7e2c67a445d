from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest
import timm
import torch
from safetensors.torch import save_file

from vision.captioning import beams
from vision.captioning.decoder import Decoder
from vision.captioning.describing import describe
from vision.captioning.kind import KIND, CaptionerParameters
from vision.captioning.network import Inputs, Network, Sizes
from vision.captioning.scene import Crowd, Scene, crowd_told
from vision.captioning.words import END, words_of
from vision.errors import BadInput
from vision.images import read_image
from vision.kinds.items import Item
from vision.kinds.stored import Stored
from vision.kinds.training import Training

COLOURS = {"red": (0, 0, 255), "green": (0, 255, 0), "blue": (255, 0, 0)}
TINY = {"hidden": 32, "embedding": 32, "dropout": 0, "min_count": 1, "learning_rate": 0.02, "epochs": 120}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("captioner")


@pytest.fixture(scope="module")
def items(folder):
    for colour, bgr in COLOURS.items():
        cv2.imwrite(str(folder / f"{colour}.png"), np.full((32, 32, 3), bgr, np.uint8))
    return [
        Item(
            n,
            c,
            "set",
            folder / f"{c}.png",
            {
                "captions": [
                    f"A young man by a {c} wall.",
                    f"A crowd by a {c} wall.",
                    f"A young man by a {c} wall.",
                    f"A person by a {c} wall.",
                ]
            },
            checksum=c,
        )
        for n, c in enumerate(COLOURS)
    ]


def trained(folder, name, items, models=None, files=None, **values):
    for part in (out := folder / name, work := folder / f"{name}-work"):
        part.mkdir()
    validation = items if values.get("decoder") == "single" else []
    training = Training(
        items, validation, out, work, folder / "cache", models=models or {}, files=files or {}
    )
    KIND.train(training, CaptionerParameters(**TINY | values))
    return Stored(name, "double-lstm", out)


@pytest.fixture(scope="module")
def double(folder, items):
    network = timm.create_model("test_vit.r160_in1k")
    save_file(network.state_dict(), weights := folder / "weights.safetensors")
    return trained(
        folder, "double", items, files={"weights": weights}, encoder="test_vit.r160_in1k", side_px=64
    )


def said(stored, item, scene):
    model = stored.load()
    return " ".join(model.write([model.encode(read_image(item.path))], [scene])[0].words)


def test_it_learns_what_it_sees_and_follows_the_measured_crowd(double, items):
    for item in items:
        assert said(double, item, Scene(count=1)) == f"a young man by a {item.name} wall"
        assert said(double, item, Scene(count=40, incident="unheard of")) == f"a crowd by a {item.name} wall"


def test_what_is_shown_is_neutral_and_fits_the_count(double, items):
    def shown(scene, **options):
        return describe(double.load(), read_image(items[0].path), scene, **options)

    assert shown(Scene(count=1), neutral=False).text == "A young man by a red wall."
    assert shown(Scene(count=1)).text == "A person by a red wall."
    assert shown(Scene(count=40)).text == "A crowd by a red wall."
    assert crowd_told(words_of(shown(Scene(count=0)).text)) == Crowd.NOBODY
    assert shown(Scene()).why.startswith("Nothing was measured")


def test_the_report_has_scores_and_cases_with_references_and_attention(double, items, monkeypatch):
    monkeypatch.setenv("PATH", "")
    report = KIND.evaluate(double.load(), items, float)
    scores = {score.key: score.value for score in report.scores}
    assert scores["bleu_4"] == scores["rouge_l"] == pytest.approx(1)
    assert [name for name, _ in report.tables[0].rows] == ["METEOR", "SPICE"]
    detail = report.cases[0].detail
    assert detail["caption"] in detail["references"]
    assert {(len(word["looks"]), max(word["looks"])) for word in detail["words"]} == {(49, 10)}


def test_fine_tuning_adds_words_and_kinds_and_reads_features_from_the_cache(folder, double, items):
    scene = {"count": 40, "speed": 2, "incident": "dispersal"}
    corrected = [
        replace(items[0], path=folder / "gone.png", label={"captions": ["People flee."], "scene": scene})
    ]
    tuned = trained(folder, "tuned", corrected, {"start": double}, start="double", epochs=40)
    assert said(tuned, items[0], Scene(**scene)) == "people flee"
    before, after = double.load(), tuned.load()
    assert (after.vocabulary, after.incidents) == ([*before.vocabulary, "flee", "people"], ["", "dispersal"])


def test_the_single_lstm_learns_on_the_starters_encoder_and_has_no_attention(folder, items, monkeypatch):
    single = trained(folder, "single", items, decoder="single")
    monkeypatch.setenv("PATH", "")
    for case in KIND.evaluate(single.load(), items, float).cases:
        assert case.detail["caption"] in case.detail["references"]
        assert case.detail["words"][0]["looks"] == []


def random_decoder(lstms, words):
    torch.manual_seed(lstms)
    network = Network(Sizes(words, 2, 6, 8, 16, lstms)).eval().requires_grad_(False)
    for weights in network.parameters():
        weights.normal_(std=0.6)
    return network, Decoder({name: values.numpy() for name, values in network.state_dict().items()})


@pytest.mark.parametrize("lstms", [1, 2])
def test_a_wide_search_finds_the_caption_that_the_torch_network_finds_likeliest(lstms, monkeypatch):
    monkeypatch.setattr(beams, "MAX_WORDS", 3)
    network, decoder = random_decoder(lstms, words=5)
    network.prior[END] = -6  # so that the best is not always the shortest
    features, scenes = torch.randn(4, 5, 6), torch.tensor([[0, 0, 0], [1, 2, 1], [5, 3, 0], [2, 1, 1]])
    found = beams.search(decoder, decoder.view(features.numpy(), scenes.numpy()), width=40)
    for frame, beam in enumerate(found):

        def chances(words, frame=frame):
            inputs = Inputs(features[[frame]], scenes[[frame]], torch.tensor([[END, *words]]))
            return network(inputs)[0].softmax(1)[range(len(words) + 1), [*words, END]]

        every = [words for length in (1, 2, 3) for words in product((2, 3, 4), repeat=length)]
        best = max(every, key=lambda words: chances(words).log().sum())
        assert tuple(beam.words) == best
        assert beam.chances == pytest.approx(chances(best)[:-1].numpy(), rel=1e-3)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"min_count": 99}, "No word is used 99 times"),
        ({"start": "starter", "encoder": "resnet18"}, "keeps the encoder"),
        ({"weights": "a.safetensors"}, "Name the encoder"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_training(items, values, cause):
    with pytest.raises(BadInput, match=cause):
        KIND.check(items, CaptionerParameters(**values))
