"""Captions in batches of nearly one length, so that little is spent on padding."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Indices
from vision.captioning.runtime import codes_of
from vision.captioning.scene import Crowd, Scene, crowd_told, motion_told
from vision.captioning.words import END, MAX_WORDS, RARE, words_of
from vision.kinds.items import Item

PADDING = -100  # what torch's losses pass over
# The chance that a caption comes with its crowd level, motion and incident. It must also learn to do without.
KNOWN_SHARES = (0.5, 0.3, 0.8)


class Example(NamedTuple):
    features: Path
    words: list[int]
    scene: tuple[int, int, int]


def scene_of(item: Item) -> Scene:
    return Scene(**item.label.get("scene", {}))


def examples_of(
    items: Sequence[Item], files: Sequence[Path], vocabulary: list[str], incidents: list[str], told: bool
) -> Iterator[Example]:
    """With `told`, what a caption says of the crowd stands in for what nobody measured.

    That is how a model that learns from photos comes to obey the measurements of an analysis.
    """
    numbers = {word: number for number, word in enumerate(vocabulary)}
    for item, file in zip(items, files, strict=True):
        for words in map(words_of, item.label["captions"]):
            scene = codes_of(scene_of(item), incidents)
            if told and scene[0] == Crowd.UNKNOWN:
                scene = crowd_told(words), motion_told(words), scene[2]
            # A caption that is too long gets no end, since it does not end there.
            yield Example(file, [*(numbers.get(word, RARE) for word in words), END][:MAX_WORDS], scene)


def as_arrays(examples: Sequence[Example], known: Floats | bool = True) -> list[dict[str, Floats]]:
    length = max(len(example.words) for example in examples)
    scenes = np.array([example.scene for example in examples]) * known
    return [
        {
            "features": np.load(example.features),
            "scene": scene,
            "words": np.array(example.words + [PADDING] * (length - len(example.words))),
        }
        for example, scene in zip(examples, scenes, strict=True)
    ]


class Batches:
    """A batch depends on its step alone."""

    def __init__(self, examples: Sequence[Example], size: int, seed: int) -> None:
        self._examples, self._seed = examples, seed
        self.an_epoch = math.ceil(len(examples) / size)
        self._lengths = np.array([len(example.words) for example in examples])
        self._epoch = lru_cache(1)(self._shuffled)

    def _shuffled(self, epoch: int) -> list[Indices]:
        rng = np.random.default_rng([self._seed, epoch])
        # Batches of exactly one length would each teach that captions end there.
        order = np.argsort(self._lengths + rng.uniform(0, 3, len(self._lengths)))
        batches = np.array_split(order, self.an_epoch)
        return [batches[place] for place in rng.permutation(len(batches))]

    def __call__(self, step: int) -> list[dict[str, Floats]]:
        chosen = self._epoch(step // self.an_epoch)[step % self.an_epoch]
        known = np.random.default_rng([self._seed, step, 1]).random((len(chosen), 3)) < KNOWN_SHARES
        return as_arrays([self._examples[place] for place in chosen], known)
