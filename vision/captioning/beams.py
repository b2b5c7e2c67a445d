"""Beam search, for many frames at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Indices
from vision.captioning.decoder import Decoder, View
from vision.captioning.words import END, MAX_WORDS, RARE

Adjust = Callable[[Floats, Indices], Floats]  # changes the chances of next words, given the words before


class Beam(NamedTuple):
    words: Indices
    chances: Floats  # of each word, given those before it
    attention: Floats  # words x cells


def search(decoder: Decoder, view: View, width: int, adjust: Adjust | None = None) -> list[Beam]:
    """The likeliest caption of each frame. A finished caption keeps its place until others pass it."""
    frames = np.arange(len(view.gates))[:, None]
    state, previous = decoder.blank(len(frames), width), np.full((len(frames), width), END)
    totals = np.where(np.arange(width) == 0, 0, -np.inf) + np.zeros(previous.shape)
    steps = []
    for place in range(MAX_WORDS + 1):
        chances, state, attention = decoder.step(view, state, previous)
        chances = adjust(chances, previous) if adjust else chances
        chances[..., RARE] = 0
        if place == 0:
            chances[..., END] = 0
        else:
            chances[previous == END, END] = 1
            chances[(previous == END) | (place == MAX_WORDS), END + 1 :] = 0
        with np.errstate(divide="ignore"):
            candidates = (totals[..., None] + np.log(chances)).reshape(len(frames), -1)
        best = np.argpartition(-candidates, width - 1)[:, :width]
        totals, (origins, previous) = candidates[frames, best], np.divmod(best, chances.shape[-1])
        state = state[:, frames, origins]
        steps.append((origins, previous, chances[frames, origins, previous], attention[frames, origins]))
        if (previous[frames[:, 0], totals.argmax(1)] == END).all():  # Totals only fall from here.
            break
    return [_traced(steps, frame, beam) for frame, beam in enumerate(totals.argmax(1))]


def _traced(steps: list[tuple[Indices, Indices, Floats, Floats]], frame: int, beam: int) -> Beam:
    trail = []
    for origins, *chosen in reversed(steps):
        trail.append([values[frame, beam] for values in chosen])
        beam = origins[frame, beam]
    words, chances, attention = (np.array(values[::-1]) for values in zip(*trail, strict=True))
    return Beam(words[words != END], chances[words != END], attention[words != END])
