from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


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
