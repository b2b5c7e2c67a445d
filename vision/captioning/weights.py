"""The decoder's weights on disk: each matrix in int8, with a step for each of its rows."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from vision.arrays import Floats

FILE = "decoder.safetensors"
STEP = ".step"


def save_weights(weights: Mapping[str, Floats], folder: Path) -> None:
    stored = dict(weights)
    for name, values in weights.items():
        if values.ndim == 2:
            step = stored[name + STEP] = np.abs(values).max(1, keepdims=True).clip(1e-12) / 127
            stored[name] = np.rint(values / step).astype(np.int8)
    save_file(stored, folder / FILE)


def load_weights(folder: Path) -> dict[str, Floats]:
    stored = load_file(folder / FILE)
    return {name: stored[name] * stored.get(name + STEP, 1) for name in stored if not name.endswith(STEP)}
