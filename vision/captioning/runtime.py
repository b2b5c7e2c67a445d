"""A trained captioner, as analysis and evaluation use it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.captioning import encoder
from vision.captioning.beams import Adjust, search
from vision.captioning.decoder import Decoder
from vision.captioning.scene import Scene
from vision.captioning.weights import load_weights
from vision.kinds.facts import read_facts

BEAMS = 3


class Written(NamedTuple):
    words: list[str]
    chances: Floats  # of each word, given those before it
    attention: Floats  # words x cells, with no cells from a single LSTM


def codes_of(scene: Scene, incidents: Sequence[str]) -> tuple[int, int, int]:
    return scene.crowd, scene.motion, incidents.index(scene.incident) if scene.incident in incidents else 0


class Captioner:
    def __init__(self, folder: Path) -> None:
        facts = read_facts(folder)
        self.vocabulary = [str(word) for word in facts["vocabulary"]]
        self._numbers = {word: number for number, word in enumerate(self.vocabulary)}
        self.incidents = [str(kind) for kind in facts["incidents"]]
        self.encode = encoder.Encoder(folder / encoder.FILE, int(facts["side_px"]))
        self.decoder = Decoder(load_weights(folder))

    def numbers(self, words: Iterable[str]) -> list[int]:
        """Of those that it knows."""
        return [self._numbers[word] for word in words if word in self._numbers]

    def write(
        self, features: Sequence[Floats], scenes: Sequence[Scene], adjust: Adjust | None = None
    ) -> list[Written]:
        codes = np.array([codes_of(scene, self.incidents) for scene in scenes])
        view = self.decoder.view(np.array(features, np.float32), codes)
        return [
            Written([self.vocabulary[number] for number in beam.words], beam.chances, beam.attention)
            for beam in search(self.decoder, view, BEAMS, adjust)
        ]


def load(folder: Path) -> Captioner:
    return Captioner(folder)
