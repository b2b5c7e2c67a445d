"""Changes the chances of words while a caption is written, so that the sentence goes on grammatically."""

from collections.abc import Iterable

import numpy as np

from vision.arrays import Floats, Indices
from vision.captioning import lexicon
from vision.captioning.runtime import Captioner
from vision.captioning.scene import VERBS, Crowd, Motion, Scene
from vision.captioning.words import END

SURE = 0.35  # the chance that someone who describes the frame uses a word
DOUBT = 0.3  # what the chance of any other word is multiplied by
PLAIN_VERBS = {
    Motion.STILL: ("stand", "stands", "standing"),
    Motion.WALKING: ("walk", "walks", "walking"),
    Motion.RUNNING: ("run", "runs", "running"),
}
SUBJECTS = lexicon.ONE | lexicon.MANY | lexicon.CROWD | {"group", "several", *lexicon.NUMBERS}


class Steering:
    """Towards what the frame shows and what was measured. `sure` says which words either vouches for."""

    def __init__(self, model: Captioner, mentions: Floats, scene: Scene, neutral: bool) -> None:
        self._numbers = model.numbers
        self._stand_ins: list[tuple[list[int], list[int]]] = []
        self._qualifiers: list[int] = []
        self._people = model.numbers(lexicon.ONE | lexicon.MANY | {"couple"})
        self.sure = mentions >= SURE
        self.sure[[END, *model.numbers([*lexicon.GRAMMAR, *lexicon.STAND_INS, "group"])]] = True
        self._factors = np.where(self.sure, 1, DOUBT).astype(np.float32)
        # A caption cannot be cut before its subject, so an unsure one is never begun.
        self._bar(word for word in SUBJECTS if not self.sure[model.numbers([word])].any())
        if neutral:
            self._keep_neutral()
        self._follow_count(scene)
        self._follow_motion(scene)

    def _bar(self, words: Iterable[str]) -> None:
        self._factors[self._numbers(words)] = 0

    def _replace(self, words: Iterable[str], by: str) -> None:
        others = set(words) - {by}
        self._stand_ins.append((self._numbers([by]), self._numbers(others)))
        self._bar(others)

    def _keep_neutral(self) -> None:
        for neutral, words in lexicon.STAND_INS.items():
            self._replace(words, by=neutral)
        self._bar(lexicon.GUESSES)
        self._qualifiers = self._numbers(lexicon.GUESSES_BEFORE_PEOPLE)

    def _follow_count(self, scene: Scene) -> None:
        self._bar(word for word, n in lexicon.NUMBERS.items() if abs(n - (scene.count or 0)) > 0.25)
        if not scene.allows(Crowd.ONE):
            self._bar(lexicon.A_PERSON | {"person"})
        if not scene.allows(Crowd.GROUP):
            self._bar(["group", "several"])
        if not scene.allows(Crowd.CROWD):
            self._bar([*lexicon.CROWD, "large"])
        elif self.sure[self._numbers(["crowd"])].any():
            self._replace(["group"], by="crowd")

    def _follow_motion(self, scene: Scene) -> None:
        self._bar(word for motion in VERBS if motion not in scene.motions for word in VERBS[motion])
        self._bar(lexicon.DIRECTIONS)  # One frame does not show which way people go.
        if scene.incident:  # Photos of scuffles and scrambles are nearly all of games.
            self._bar(lexicon.PASTIMES)
        if scene.motion:
            for plain, form in zip(PLAIN_VERBS[scene.motion], lexicon.VERB_FORMS, strict=True):
                self._replace(form - (lexicon.STILL if scene.motion == Motion.STILL else set()), by=plain)
                # Someone who does not move may be sitting, so only the picture can vouch for “standing”.
                if scene.motion != Motion.STILL:
                    self.sure[self._numbers([plain])], self._factors[self._numbers([plain])] = True, 1

    def __call__(self, chances: Floats, previous: Indices) -> Floats:
        for stand_in, others in self._stand_ins:
            chances[..., stand_in] += chances[..., others].sum(-1, keepdims=True)
        chances[..., self._people] *= ~np.isin(previous, self._qualifiers)[..., None]
        return chances * self._factors
