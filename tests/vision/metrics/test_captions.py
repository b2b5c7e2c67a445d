import random
import shutil

import pytest
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from vision.metrics import java_captions
from vision.metrics.captions import bleu, cider, rouge_l

WORDS = ["a", "a", "crowd", "people", "walk", "down", "street"]


@pytest.mark.parametrize(("seed", "longest"), [(0, 14), (1, 14), (2, 6)])
def test_scores_are_those_of_the_coco_benchmark(seed, longest):
    rng = random.Random(seed)

    def caption(most):
        return rng.choices(WORDS, k=rng.randint(1, most))

    captions = [caption(longest) for _ in range(150)]
    references = [[caption(14) for _ in range(rng.randint(1, 5))] for _ in captions]
    known = {n: [" ".join(one) for one in some] for n, some in enumerate(references)}
    written = {n: [" ".join(one)] for n, one in enumerate(captions)}
    expected = Bleu(4).compute_score(known, written, verbose=0)[0]
    assert min(expected) > 0.005
    assert bleu(captions, references) == pytest.approx(expected)
    assert list(map(rouge_l, captions, references)) == pytest.approx(Rouge().compute_score(known, written)[1])
    assert cider(captions, references) == pytest.approx(Cider().compute_score(known, written)[1])


def test_a_caption_with_no_words_scores_nothing():
    references = [[["a", "crowd"]], [["a", "train"]]]
    assert (bleu([[], []], references), cider([[], []], references)) == ([0] * 4, [0, 0])
    assert rouge_l([], references[0]) == 0


@pytest.mark.skipif(not shutil.which("java"), reason="Java is not on PATH.")
def test_meteor_credits_other_forms_of_a_word():
    assert "METEOR" in java_captions.installed()
    assert java_captions.java_score("METEOR", [["people", "walking", "|||"]], [[["people", "walk"]]]) > 0.3


def test_a_tool_without_its_files_is_left_out_and_so_downloads_nothing(monkeypatch):
    monkeypatch.setitem(java_captions.TOOLS, "SPICE", ("spice.spice:Spice", "spice/lib/absent.jar"))
    assert "SPICE" not in java_captions.installed()
    monkeypatch.setenv("PATH", "")
    assert java_captions.installed() == []
