"""The trained decoder, a word at a time. It follows `vision.captioning.network`, without torch."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Indices


class View(NamedTuple):
    """What stays the same through the captions of some frames."""

    gates: Floats  # frames x 1 x gates
    cells: Floats  # frames x cells x width
    keys: Floats


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def summary_of(features: Floats) -> Floats:
    """The row of the whole frame, and the mean of its cells."""
    return np.concatenate([features[..., 0, :], features[..., 1:, :].mean(-2)], -1)


def _lstm(gates: Floats, cell: Floats) -> tuple[Floats, Floats]:
    *opening, candidate = np.split(gates, 4, -1)
    admit, keep, show = map(sigmoid, opening)
    cell = keep * cell + admit * np.tanh(candidate)
    return show * np.tanh(cell), cell


class Decoder:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self.attends = "language.weight" in weights

    def _linear(self, name: str, *inputs: Floats) -> Floats:
        joined = np.concatenate(inputs, -1)
        flat = joined.reshape(-1, joined.shape[-1]) @ self._weights[f"{name}.weight"].T
        return flat.reshape(*joined.shape[:-1], -1) + self._weights.get(f"{name}.bias", 0)

    def view(self, features: Floats, scenes: Indices) -> View:
        whole = self._linear("whole", summary_of(features))
        for name, codes in zip(("crowd", "motion", "incident"), scenes.T, strict=True):
            whole += self._weights[f"{name}.weight"][codes]
        cells = self._linear("cells", features[:, 1:]) if self.attends else features[:, :0]
        keys = self._linear("key", cells) if self.attends else cells
        return View(self._linear("from_whole", whole)[:, None], cells, keys)

    def mentions(self, features: Floats) -> Floats:
        """For each word, the chance that a description of the frame has it."""
        meaning = self._linear("mentions", summary_of(features))
        return sigmoid(self._linear("words", meaning) + self._weights["mentions_prior"])

    def blank(self, frames: int, beams: int) -> Floats:
        """The state before the first word: the output and the cell of each LSTM."""
        hidden = len(self._weights["from_state.weight"]) // 4
        return np.zeros((4 if self.attends else 2, frames, beams, hidden), np.float32)

    def step(self, view: View, state: Floats, previous: Indices) -> tuple[Floats, Floats, Floats]:
        """For frames x beams: the chance of each next word, the new state, and the attention on each cell."""
        table = self._weights["words.weight"]
        gates = view.gates + self._linear("from_word", table[previous] * table.shape[1] ** 0.5)
        new = _lstm(gates + self._linear("from_state", *state[::2]), state[1])
        attention, parts = np.zeros((*previous.shape, 0), np.float32), [*new]
        if self.attends:
            query = self._linear("query", new[0])
            attention = softmax(
                self._linear("interest", np.tanh(view.keys[:, None] + query[:, :, None]))[..., 0]
            )
            parts += _lstm(self._linear("language", attention @ view.cells, new[0], state[2]), state[3])
        logits = self._linear("words", self._linear("out", *parts[::2])) + self._weights["prior"]
        return softmax(logits), np.stack(parts), attention
