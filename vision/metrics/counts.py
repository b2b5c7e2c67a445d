from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

LEVELS = ((0, 10), (11, 25), (26, 50), (51, 75), (76, 150), (151, 500), (501, None))
ERROR_BANDS = ((0, 5), (6, 10), (11, 15), (16, 20), (21, None))


class CountScores(NamedTuple):
    mae: float
    rmse: float
    bias: float
    correlation: float


def score_counts(predicted: ArrayLike, true: ArrayLike) -> CountScores:
    predicted, true = np.asarray(predicted, float), np.asarray(true, float)
    error = predicted - true
    varies = predicted.std() > 0 and true.std() > 0
    return CountScores(
        mae=float(np.abs(error).mean()),
        rmse=float(np.sqrt(np.square(error).mean())),
        bias=float(error.mean()),
        correlation=float(np.corrcoef(predicted, true)[0, 1]) if varies else float("nan"),
    )


class Level(NamedTuple):
    """How a counter does on the frames whose true count is in one range."""

    low: int
    high: int | None
    frames: int
    densest: int
    mae: float
    bias: float
    error_shares: list[float]  # of its frames, in each of ERROR_BANDS


def error_by_level(predicted: ArrayLike, true: ArrayLike) -> list[Level]:
    """The high-frequency paper's table, for the levels that occur. Its errors are whole people."""
    predicted, true = np.asarray(predicted, float), np.asarray(true, int)
    levels = []
    for low, high in LEVELS:
        here = (true >= low) & (true <= (np.inf if high is None else high))
        if here.any():
            error = predicted[here] - true[here]
            bands = np.searchsorted([high for _, high in ERROR_BANDS[:-1]], np.abs(error.round()))
            shares = np.bincount(bands, minlength=len(ERROR_BANDS)) / len(error)
            figures = int(true[here].max()), float(np.abs(error).mean()), float(error.mean())
            levels.append(Level(low, high, len(error), *figures, shares.tolist()))
    return levels


def range_name(low: int, high: int | None) -> str:
    return f"over {low - 1}" if high is None else f"{low} to {high}"
