"""Scores for telling two classes apart."""

import numpy as np
from numpy.typing import ArrayLike

from vision.arrays import Floats


def roc(true: ArrayLike, scores: ArrayLike) -> Floats:
    """False and true positive rates, from the strictest threshold down. Both classes must occur."""
    true, scores = np.asarray(true, bool), np.asarray(scores, float)
    values, places = np.unique(-scores, return_inverse=True)
    counts = [
        np.bincount(places[here], minlength=len(values)).cumsum() / here.sum() for here in (~true, true)
    ]
    return np.vstack([[0, 0], np.column_stack(counts)])


def area_under_roc(true: ArrayLike, scores: ArrayLike) -> float:
    false_rates, true_rates = roc(true, scores).T
    return float(np.diff(false_rates) @ (true_rates[1:] + true_rates[:-1]) / 2)
