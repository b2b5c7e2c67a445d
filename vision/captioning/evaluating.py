"""Scores a captioner's plain captions, before any is made neutral, cut or withheld."""

from collections.abc import Callable, Sequence
from itertools import islice
from statistics import fmean

import numpy as np

from vision.captioning.batches import scene_of
from vision.captioning.encoder import GRID
from vision.captioning.runtime import Captioner, Written
from vision.captioning.words import sentence_of, words_of
from vision.images import read_image
from vision.kinds.items import Item
from vision.kinds.report import Case, Report, Score, Table
from vision.kinds.roles import Role
from vision.metrics import java_captions
from vision.metrics.captions import bleu, cider, rouge_l
from vision.threads import in_threads

BATCH = 32
CASES = 24


def evaluate(model: Captioner, items: Sequence[Item], progress: Callable[[float], None]) -> Report:
    features = in_threads(lambda item: model.encode(read_image(item.path)), items)
    written: list[Written] = []
    while batch := list(islice(features, BATCH)):
        scenes = [scene_of(item) for item in items[len(written) : len(written) + BATCH]]
        written += model.write(batch, scenes)
        progress(0.9 * len(written) / len(items))
    captions = [one.words for one in written]
    references = [[words_of(caption) for caption in item.label["captions"]] for item in items]
    ciders = cider(captions, references)
    scores = [
        Score("cider", "CIDEr", fmean(ciders), "higher", decides=Role.CAPTIONER),
        *(
            Score(f"bleu_{n}", f"BLEU-{n}", one, "higher")
            for n, one in enumerate(bleu(captions, references), 1)
        ),
        Score("rouge_l", "ROUGE-L", fmean(map(rouge_l, captions, references)), "higher"),
    ]
    left_out = dict.fromkeys(
        java_captions.TOOLS, "It needs Java, and its files in the package pycocoevalcap."
    )
    for name in java_captions.installed() if len(items) > 1 else ():  # One item is only a trial of a model.
        if (value := java_captions.java_score(name, captions, references)) is None:
            left_out[name] = "Its Java program failed."
        else:
            scores.append(Score(name.lower(), name, value, "higher"))
            del left_out[name]
    # From the worst to the best, evenly, since the worst alone would say little of the rest.
    ranks = np.unique(np.linspace(0, len(items) - 1, CASES).round().astype(int))
    return Report(
        scores,
        [Table("left_out", "Not measured", ("Score", "Why"), list(left_out.items()))] if left_out else [],
        cases=[_case(items[place], written[place], ciders[place]) for place in np.argsort(ciders)[ranks]],
    )


def _case(item: Item, written: Written, score: float) -> Case:
    """Attention is given in tenths of each word's strongest cell, which is as finely as it is drawn."""
    looks = np.rint(10 * written.attention / written.attention.max(1, keepdims=True, initial=1e-9))
    words = [
        {"word": word, "looks": row}
        for word, row in zip(written.words, looks.astype(int).tolist(), strict=True)
    ]
    detail = {
        "caption": sentence_of(written.words),
        "words": words,
        "grid": GRID,
        "references": item.label["captions"],
    }
    return Case(item.id, f"CIDEr {score:.2f}", detail)
