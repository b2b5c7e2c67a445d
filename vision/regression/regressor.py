"""What the regressors share: features of a picture, and a fitted function from those to a count."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from vision.arrays import Floats, Image, Size
from vision.counting.seeing import MIN_SCORE, Seen, count_alone

FIT_FILE = "fit.safetensors"
NO_MASK = np.zeros((0, 4))


@dataclass(frozen=True)
class Fit:
    """Linear in the standardised features, or, with support vectors, in their Gaussian kernels."""

    mean: Floats
    spread: Floats
    weights: Floats
    intercept: Floats
    support: Floats

    def __call__(self, features: Floats) -> Floats:
        terms = (features - self.mean) / self.spread
        if len(self.support):
            terms = kernel(terms, self.support)
        return np.asarray(terms @ self.weights + self.intercept)

    def save(self, folder: Path) -> None:
        arrays = {name: np.array(values, np.float32, order="C") for name, values in asdict(self).items()}
        save_file(arrays, folder / FIT_FILE)


def kernel(a: Floats, b: Floats) -> Floats:
    squares = np.einsum("ij,ij->i", a, a)[:, None] + np.einsum("ij,ij->i", b, b) - 2 * a @ b.T
    return np.asarray(np.exp(-np.maximum(squares, 0) / a.shape[1]))


def read_fit(folder: Path) -> Fit:
    return Fit(**load_file(folder / FIT_FILE))


class Features:
    """Turns a picture into a vector."""

    kernelled = False  # whether they go into an SVR, or else a linear model

    def __call__(self, working_bgr: Image, masked_xyxy: Floats = NO_MASK) -> Floats:
        """The masked boxes are in shares of the picture."""
        raise NotImplementedError


class Regressor:
    parts: tuple[str, ...] = ()

    def __init__(self, features: Features, fit: Fit) -> None:
        self.features, self.fit = features, fit

    def count(self, working_bgr: Image, masked_xyxy: Floats = NO_MASK) -> float:
        return float(self.fit(self.features(working_bgr, masked_xyxy)[None])[0])

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        return count_alone(max(self.count(working_bgr), 0), size)


def unmasked(masked_xyxy: Floats, size: Size) -> Image:
    """1 outside the boxes, which are in shares of the picture, and 0 inside."""
    kept = np.ones(size[::-1], np.uint8)
    for x1, y1, x2, y2 in np.rint(masked_xyxy.clip(0, 1) * np.tile(size, 2)).astype(int).tolist():
        kept[y1:y2, x1:x2] = 0
    return kept
