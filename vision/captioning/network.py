"""The decoder as it is trained. `vision.captioning.decoder` runs the same steps in NumPy."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.captioning.scene import Crowd, Motion

ATTENTION_WIDTH = 128


class Sizes(NamedTuple):
    words: int
    incidents: int  # kinds, with "none"
    features: int
    embedding: int
    hidden: int
    lstms: int


class Inputs(NamedTuple):
    features: Tensor  # captions x (1 + cells) x features
    scene: Tensor  # captions x (crowd, motion, incident)
    previous: Tensor  # captions x words: the word before each

    def to(self, device: torch.device) -> "Inputs":
        return Inputs(*(tensor.to(device) for tensor in self))


def _lstm(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    opening, candidate = gates.float().split([3 * cell.shape[1], cell.shape[1]], 1)
    admit, keep, show = opening.sigmoid().chunk(3, 1)
    cell = torch.addcmul(keep * cell, admit, candidate.tanh())
    return (show * cell.tanh()).to(gates.dtype), cell


class Network(nn.Module):
    """Up-Down (Anderson et al. 2018): one LSTM chooses where to look, and a second one chooses the word.

    With one LSTM there is no attention, and it sees the features of the whole frame alone.
    """

    def __init__(self, sizes: Sizes, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, self.drop = sizes, nn.Dropout(dropout)
        width, hidden = sizes.embedding, sizes.hidden
        self.words = nn.Embedding(sizes.words, width)
        nn.init.normal_(self.words.weight, std=width**-0.5)
        # Zero, so that a level or kind that it never met counts as unknown.
        self.crowd, self.motion, self.incident = (
            nn.Embedding.from_pretrained(torch.zeros(n, width), freeze=False, padding_idx=0)
            for n in (len(Crowd), len(Motion), sizes.incidents)
        )
        self.whole = nn.Linear(2 * sizes.features, width)
        self.from_whole = nn.Linear(width, 4 * hidden)
        self.from_word = nn.Linear(width, 4 * hidden, bias=False)
        self.from_state = nn.Linear(sizes.lstms * hidden, 4 * hidden, bias=False)
        if sizes.lstms == 2:
            self.cells = nn.Linear(sizes.features, width)
            self.key = nn.Linear(width, ATTENTION_WIDTH)
            self.query = nn.Linear(hidden, ATTENTION_WIDTH, bias=False)
            self.interest = nn.Linear(ATTENTION_WIDTH, 1, bias=False)
            self.language = nn.Linear(width + 2 * hidden, 4 * hidden)
        self.out = nn.Linear(sizes.lstms * hidden, width)
        self.prior = nn.Parameter(torch.zeros(sizes.words))

    def forward(self, inputs: Inputs) -> Tensor:
        """The logits of each word, given the true ones before it."""
        features, (crowd, motion, incident) = inputs.features.float(), inputs.scene.T
        summary = torch.cat([features[:, 0], features[:, 1:].mean(1)], 1)
        whole = self.drop(self.whole(self.drop(summary)))
        whole = whole + self.crowd(crowd) + self.motion(motion) + self.incident(incident)
        words = self.drop(self.words(inputs.previous.T) * self.sizes.embedding**0.5)
        gates = self.from_word(words) + self.from_whole(whole)
        states = self._attending(gates, features[:, 1:]) if self.sizes.lstms == 2 else self._alone(gates)
        meaning = self.out(self.drop(torch.stack(states, 1)))
        return functional.linear(meaning, self.words.weight, self.prior)

    def _alone(self, gates: Tensor) -> list[Tensor]:
        state = gates.new_zeros(gates.shape[1], self.sizes.hidden)
        cell, states = state.float(), []
        for given in gates:
            state, cell = _lstm(given + self.from_state(state), cell)
            states.append(state)
        return states

    def _attending(self, gates: Tensor, grid: Tensor) -> list[Tensor]:
        cells = self.cells(grid)
        cells = cells * self.drop(torch.ones_like(cells[:, :1]))  # one mask for the grid costs far less
        keys = self.key(cells).float()
        looking = speaking = gates.new_zeros(gates.shape[1], self.sizes.hidden)
        looking_cell = speaking_cell = looking.float()
        states = []
        for given in gates:
            recurrent = self.from_state(torch.cat([looking, speaking], 1))
            looking, looking_cell = _lstm(given + recurrent, looking_cell)
            asked = self.query(looking)[:, None]
            with torch.autocast(keys.device.type, enabled=False):  # On a CPU, bf16 is slower for this.
                interest = self.interest((keys + asked).tanh())
            seen = (interest.transpose(1, 2).softmax(2).to(cells.dtype) @ cells)[:, 0]
            heard = self.language(torch.cat([seen, looking, speaking], 1))
            speaking, speaking_cell = _lstm(heard, speaking_cell)
            states.append(torch.cat([looking, speaking], 1))
        return states
