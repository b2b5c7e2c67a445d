"""A support vector machine with a Gaussian kernel, as plain arrays."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from vision.arrays import Floats

LEVELS = 127  # support vectors are most of a model's size, and are stored in a byte a value


@dataclass(frozen=True)
class Svm:
    mean: Floats
    spread: Floats  # it holds the kernel's width too
    support: Floats  # scaled by those
    coefficients: Floats  # above zero for fights
    weights: Floats  # that the support vectors were fitted with, so that training can go on from them
    intercept: Floats

    def __call__(self, features: Floats) -> float:
        scaled = (features - self.mean) / self.spread
        distances = self._squares + scaled @ scaled - 2 * (self.support @ scaled)
        return float(np.exp(-distances) @ self.coefficients + self.intercept[0])

    @cached_property
    def _squares(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.support, self.support))

    def save(self, file: Path) -> None:
        arrays = {one.name: np.ascontiguousarray(getattr(self, one.name), np.float32) for one in fields(self)}
        step = np.abs(arrays["support"]).max(axis=0) / LEVELS + np.float32(1e-12)
        save_file(
            {**arrays, "support": (arrays["support"] / step).round().astype(np.int8), "step": step}, file
        )

    @classmethod
    def read(cls, file: Path) -> "Svm":
        arrays = load_file(file)
        arrays["support"] = arrays["support"] * arrays.pop("step")
        return cls(**arrays)
