"""BLEU, ROUGE-L and CIDEr-D, as the COCO caption benchmark defines them. Captions are lists of words."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

Words = Sequence[str]
Grams = Counter[tuple[str, ...]]
ORDERS = (1, 2, 3, 4)
ROUGE_BETA = 1.2
CIDER_SIGMA = 6.0


def _grams(words: Words, order: int) -> Grams:
    return Counter(tuple(words[start : start + order]) for start in range(len(words) - order + 1))


def bleu(captions: Sequence[Words], references: Sequence[Sequence[Words]]) -> list[float]:
    """BLEU-1 to BLEU-4 of the whole set."""
    pairs = list(zip(captions, references, strict=True))
    written = sum(map(len, captions))
    expected = sum(min((abs(len(one) - len(words)), len(one)) for one in known)[1] for words, known in pairs)
    brevity = min(math.exp(1 - expected / written), 1) if written else 0
    product, scores = 1.0, []
    for order in ORDERS:
        matched = tried = 0
        for words, known in pairs:
            grams, allowed = _grams(words, order), Grams()
            for one in known:
                allowed |= _grams(one, order)
            matched, tried = matched + (grams & allowed).total(), tried + grams.total()
        product *= matched / max(tried, 1)
        scores.append(brevity * product ** (1 / order))
    return scores


def _common_length(a: Words, b: Words) -> int:
    row = [0] * (len(b) + 1)
    for word in a:
        above, row = row, [0]
        for place, other in enumerate(b):
            row.append(above[place] + 1 if word == other else max(above[place + 1], row[-1]))
    return row[-1]


def rouge_l(caption: Words, references: Sequence[Words]) -> float:
    common = [_common_length(caption, one) for one in references]
    if not any(common):
        return 0.0
    precision = max(common) / len(caption)
    recall = max(length / max(len(one), 1) for length, one in zip(common, references, strict=True))
    return (1 + ROUGE_BETA**2) * precision * recall / (recall + ROUGE_BETA**2 * precision)


def cider(captions: Sequence[Words], references: Sequence[Sequence[Words]]) -> list[float]:
    """Of each caption. Phrases are weighted by how few of this set's images have them."""
    images = Counter(
        gram
        for known in references
        for gram in {gram for one in known for order in ORDERS for gram in _grams(one, order)}
    )

    def weighted(words: Words, order: int) -> dict[tuple[str, ...], float]:
        grams = _grams(words, order).items()
        return {gram: n * math.log(len(references) / max(images[gram], 1)) for gram, n in grams}

    def likeness(words: Words, reference: Words, order: int) -> float:
        own, other = weighted(words, order), weighted(reference, order)
        shared = sum(min(own[gram], other[gram]) * other[gram] for gram in own.keys() & other.keys())
        penalty = math.exp(-((len(words) - len(reference)) ** 2) / (2 * CIDER_SIGMA**2))
        return shared and penalty * shared / (math.hypot(*own.values()) * math.hypot(*other.values()))

    return [
        10 * fmean(likeness(words, one, order) for one in known for order in ORDERS)
        for words, known in zip(captions, references, strict=True)
    ]
