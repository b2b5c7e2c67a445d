"""Keeps a caption from guessing at anyone's sex, age or origin, as it is being written."""

from collections.abc import Iterable, Sequence

import numpy as np

from vision.arrays import Floats, Indices
from vision.captioning import lexicon


class Neutral:
    """The chances of “man”, “woman” and “child” go to “person”, so the sentence goes on grammatically."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        def numbers(words: Iterable[str]) -> Indices:
            return np.flatnonzero(np.isin(vocabulary, list(words)))

        self._stand_ins = [(numbers([neutral]), numbers(said)) for neutral, said in lexicon.STAND_INS.items()]
        self._barred = numbers(lexicon.GUESSES.union(*lexicon.STAND_INS.values()))
        self._qualifiers = numbers(lexicon.GUESSES_BEFORE_PEOPLE)
        self._people = numbers(lexicon.ONE | lexicon.MANY | {"couple"})

    def __call__(self, chances: Floats, previous: Indices) -> Floats:
        for neutral, said in self._stand_ins:
            chances[..., neutral] += chances[..., said].sum(-1, keepdims=True)
        chances[..., self._barred] = 0
        chances[..., self._people] *= ~np.isin(previous, self._qualifiers)[..., None]
        return chances
