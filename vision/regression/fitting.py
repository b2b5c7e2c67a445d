"""Fits a regressor's function, with its settings chosen on the validation frames."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.svm import SVR

from vision.arrays import Floats
from vision.counting.examples import Example, examples_of, spread
from vision.kinds.training import Training
from vision.regression.regressor import Fit, kernel
from vision.threads import in_threads

MAX_FRAMES = 4000  # an SVR's cost grows with the square of this
# The first of each is used where there is nothing to validate on.
RIDGES = (1.0, 0.01, 10.0, 100.0)
SVR_SETTINGS = tuple((width, cost) for width in (16.0, 4.0, 64.0) for cost in (10.0, 3.0, 100.0))
SVR_TUBE = 0.05  # of the counts' standard deviation
T = TypeVar("T")


class Fitted(NamedTuple):
    fit: Fit
    error: float  # on the validation frames, before it was fitted again with them; infinite with none

    def __str__(self) -> str:
        return f"Validation error {self.error:.2f}." if math.isfinite(self.error) else "Not validated."


@dataclass(frozen=True)
class Frames:
    """The training frames, and then the validation frames."""

    examples: Sequence[Example]
    train_count: int

    @classmethod
    def of(cls, training: Training) -> "Frames":
        train = spread(training.train, MAX_FRAMES)
        return cls(
            examples_of([*train, *spread(training.validation, MAX_FRAMES // 4)], kept_bytes=0), len(train)
        )

    @property
    def counts(self) -> Floats:
        return np.array([one.people.counted.sum() for one in self.examples], float)

    def each(self, work: Callable[[Example], T], progress: Callable[[float], None]) -> list[T]:
        done = []
        for result in in_threads(work, self.examples):
            done.append(result)
            progress(len(done) / len(self.examples))
        return done


def fit_counts(features: Floats, counts: Floats, train_count: int, kernelled: bool) -> Fitted:
    fitters = [partial(_svr, width=width, cost=cost) for width, cost in SVR_SETTINGS] if kernelled else []
    fitters = fitters or [partial(_linear, ridge=ridge) for ridge in RIDGES]
    (x, held_x), (y, held_y) = np.split(features, [train_count]), np.split(counts, [train_count])
    errors = (
        [float(np.abs(fit(x, y)(held_x) - held_y).mean()) for fit in fitters] if len(held_y) else [math.inf]
    )
    return Fitted(fitters[int(np.argmin(errors))](features, counts), min(errors))


def _spreads(x: Floats) -> Floats:
    # A feature that hardly varied in training would otherwise be multiplied without limit when it does.
    return np.asarray(np.maximum(x.std(axis=0), 0.1 * x.std(axis=0).mean() + 1e-9))


def _linear(x: Floats, y: Floats, ridge: float) -> Fit:
    mean, spreads = x.mean(axis=0), _spreads(x)
    model = Ridge(ridge).fit((x - mean) / spreads, y)
    return Fit(mean, spreads, model.coef_, np.array([model.intercept_]), x[:0])


def _svr(x: Floats, y: Floats, width: float, cost: float) -> Fit:
    mean, spreads, unit = x.mean(axis=0), _spreads(x) * width**0.5, y.std() + 1e-6
    terms = (x - mean) / spreads
    model = SVR(kernel="precomputed", C=cost * unit, epsilon=SVR_TUBE * unit).fit(kernel(terms, terms), y)
    if not len(model.support_):
        return Fit(mean, spreads, np.zeros_like(mean), model.intercept_, x[:0])
    return Fit(mean, spreads, model.dual_coef_[0], model.intercept_, terms[model.support_])
