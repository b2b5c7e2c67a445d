"""Learns, for each word, the chance that someone who describes a frame uses it.

The decoder's own chances cannot say whether a detail is there: after “walking down a”, “street” is likely
indoors too. This looks at the frame alone.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.arrays import Floats
from vision.captioning.batches import Example
from vision.captioning.decoder import summary_of

EPOCHS, LEAST_STEPS, BATCH = 6, 100, 128
LEARNING_RATE, DROPOUT = 1e-3, 0.3


def learn_mentions(
    examples: Sequence[Example], table: Tensor, earlier: Mapping[str, Floats]
) -> dict[str, Tensor]:
    """A map from a frame to the decoder's `table` of words, so that rare words learn from their like."""
    said: dict[Path, set[int]] = defaultdict(set)
    for example in examples:
        said[example.features].update(example.words)
    summaries = torch.from_numpy(np.array([summary_of(np.load(file).astype(np.float32)) for file in said]))
    bags = [sorted(words) for words in said.values()]
    uses = torch.from_numpy(np.bincount(np.concatenate(bags), minlength=len(table)))
    weights = {
        "mentions.weight": torch.zeros(table.shape[1], summaries.shape[1]),
        "mentions_prior": torch.logit((uses + 0.5) / (len(bags) + 1)),
    }
    for name, values in weights.items():
        if name in earlier:
            values[: len(earlier[name])] = torch.from_numpy(earlier[name])
    mapping, prior = (values.requires_grad_() for values in weights.values())
    optimizer, steps = torch.optim.Adam([mapping, prior]), max(EPOCHS * len(bags) // BATCH, LEAST_STEPS)
    for step in range(steps):
        chosen = torch.randperm(len(bags))[:BATCH]
        targets = torch.zeros(len(chosen), len(table))
        for row, frame in enumerate(chosen.tolist()):
            targets[row, bags[frame]] = 1
        logits = functional.dropout(summaries[chosen], DROPOUT) @ mapping.T @ table.T + prior
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum").backward()
        optimizer.step()
    return {name: values.detach() for name, values in weights.items()}
