"""What may be said of a frame: the model's caption, cut before its first unsure detail, or else nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Image
from vision.captioning import lexicon
from vision.captioning.runtime import Captioner
from vision.captioning.scene import Scene, contradiction
from vision.captioning.steering import SUBJECTS, Steering
from vision.captioning.words import sentence_of

FILLERS = lexicon.GRAMMAR | SUBJECTS | {"large"}
ANYONE = {"crowd", "group", "people", "person"}


class Description(NamedTuple):
    text: str  # empty if it is withheld
    confidence: float | None  # the geometric mean of its words' chances
    why: str = ""  # it is withheld


def describe(model: Captioner, image: Image, scene: Scene, neutral: bool = True) -> Description:
    if scene.count is None:
        return Description("", None, "Nothing was measured at this moment to check it against.")
    features = model.encode(image)
    steering = Steering(model, model.decoder.mentions(features), scene, neutral)
    (written,) = model.write([features], [scene], steering)
    words = sure_part(
        written.words, (steering.sure[model.numbers(written.words)] & (written.chances > 0)).tolist()
    )
    if why := contradiction(words or written.words, scene):
        return Description("", None, why)
    # That there are people is known from the count, so it is not worth a caption.
    if FILLERS.issuperset(words):
        return Description("", None, "The model was not sure of any detail.")
    return Description(
        sentence_of(words), round(float(np.exp(np.log(written.chances[: len(words)]).mean())), 3)
    )


def sure_part(words: Sequence[str], sure: Sequence[bool]) -> list[str]:
    """Up to the phrase that has the first unsure word, or that brings in the same people a second time."""
    kept = list(words)
    for place, word in enumerate(words):
        if not sure[place] or (word in ANYONE and not FILLERS.issuperset(words[:place])):
            kept = kept[: max((n for n in range(place) if words[n] in lexicon.JOINTS), default=0)]
            break
    while kept and kept[-1] in lexicon.GRAMMAR:
        kept.pop()
    return kept
