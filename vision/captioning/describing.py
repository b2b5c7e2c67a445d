"""What may be said of a frame: the model's caption, cut before its first unsure detail, or else nothing."""

from typing import NamedTuple

from vision.arrays import Image
from vision.captioning.runtime import Captioner
from vision.captioning.scene import Scene, contradiction
from vision.captioning.words import sentence_of


class Description(NamedTuple):
    text: str  # empty if it is withheld
    confidence: float | None
    why: str = ""  # it is withheld


def describe(model: Captioner, image: Image, scene: Scene, neutral: bool = True) -> Description:
    (written,) = model.write([model.encode(image)], [scene], neutral)
    why = contradiction(written.words, scene)
    return Description("" if why else sentence_of(written.words), float(written.chances.mean()), why)
