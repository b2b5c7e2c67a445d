"""Fits the SVMs, and calibrates them on scores of sources that they had not seen."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.svm import SVC

from vision.arrays import Floats, Indices, Mask
from vision.fights.examples import Examples
from vision.fights.runtime import Stage
from vision.fights.sighting import THRESHOLDS
from vision.fights.svm import Svm

FOLDS = 5
GAMMA = 0.5  # over the number of features
LEAST_SPREAD = 0.1  # of the features' mean one, so that a feature that hardly varies is not blown up
WINDOWS_A_CLIP = 4  # in calibration, clips of up to this many windows all count the same
LOST_SHARE = 0.01  # of the fights that the whole model finds, which an early stage may stop
HIGHEST_FLOOR = 0.15


class Fitted(NamedTuple):
    svm: Svm
    unseen: Floats  # each example's score by an SVM that was fitted without its source


def folds_of(examples: Examples, groups: Sequence[str], seed: int) -> tuple[list[Mask], bool]:
    """The examples that each fold holds out, and whether sources could be kept whole."""
    sources = np.unique(groups, return_inverse=True)[1][examples.clip]
    held = _split(examples.fight, sources, seed)
    if held and all(np.unique(examples.fight[~one]).size == 2 for one in held):
        return held, True
    # A class's clips are dealt out in turn, so that no fold takes them all.
    fold = np.zeros(len(sources), int)
    for here in (examples.fight, ~examples.fight):
        fold[here] = np.unique(examples.clip[here], return_inverse=True)[1] % FOLDS
    return [fold == number for number in np.unique(fold)], False


def _split(fight: Mask, sources: Indices, seed: int) -> list[Mask]:
    count = min(FOLDS, len(np.unique(sources)), fight.sum(), (~fight).sum())
    if count < 2:
        return []
    folds = StratifiedGroupKFold(count, shuffle=True, random_state=seed % 2**32).split(fight, fight, sources)
    return [np.isin(np.arange(len(fight)), rows) for _, rows in folds if len(rows)]


def fit(features: Floats, examples: Examples, folds: Sequence[Mask], cost: float) -> Fitted:
    features, of = _flat(features, examples)
    mean, spread = features.mean(axis=0), features.std(axis=0)
    spread = (spread + LEAST_SPREAD * spread.mean() + 1e-6) * math.sqrt(features.shape[1] / GAMMA)
    scaled, fight, weights = (features - mean) / spread, examples.fight[of], cost * examples.weight[of]
    kernel, unseen = rbf_kernel(scaled, gamma=1), np.zeros(len(examples.fight))
    for held in folds:
        rows, coefficients, intercept = _solve(kernel, fight, weights * ~held[of])
        unseen[held] = kernel[np.ix_(np.flatnonzero(held), rows)] @ coefficients + intercept
    rows, coefficients, intercept = _solve(kernel, fight, weights)
    return Fitted(Svm(mean, spread, scaled[rows], coefficients, weights[rows], intercept), unseen)


def go_on(svm: Svm, features: Floats, examples: Examples, cost: float) -> Svm:
    """The support vectors stand for all that the SVM learned from, so its clips are not needed."""
    features, of = _flat(features, examples)
    scaled = np.vstack([svm.support, (features - svm.mean) / svm.spread])
    fight = np.append(svm.coefficients > 0, examples.fight[of])
    weights = np.append(svm.weights, cost * examples.weight[of])
    rows, coefficients, intercept = _solve(rbf_kernel(scaled, gamma=1), fight, weights)
    return Svm(svm.mean, svm.spread, scaled[rows], coefficients, weights[rows], intercept)


def _flat(views: Floats, examples: Examples) -> tuple[Floats, Indices]:
    """Every example as it is, then the other views of those that count, and the example of each row."""
    counted = np.flatnonzero(examples.weight)
    of = np.append(np.arange(len(views)), counted.repeat(views.shape[1] - 1))
    return np.vstack([views[:, 0], views[counted, 1:].reshape(-1, views.shape[2])]), of


def _solve(kernel: Floats, fight: Mask, weights: Floats) -> tuple[Indices, Floats, Floats]:
    rows = np.flatnonzero(weights)
    solved = SVC(kernel="precomputed").fit(kernel[np.ix_(rows, rows)], fight[rows], weights[rows])
    return rows[solved.support_], solved.dual_coef_[0], solved.intercept_


class Calibrated(NamedTuple):
    stages: list[Stage]
    rows: Indices  # the example that stands for each window
    confidences: Floats


def calibrate(
    unseen: Mapping[str, Floats], examples: Examples, stages: Sequence[Sequence[str]]
) -> Calibrated:
    """A confidence is the chance of a fight, were fights as common as other moving people."""
    learned = np.flatnonzero(examples.weight)
    ranking = _confidences(_fused(unseen, stages[0], examples, learned), unseen)
    order = np.lexsort((-ranking, examples.window))
    rows = order[np.unique(examples.window[order], return_index=True)[1]]
    fused = [
        _fused(unseen, [name for stage in stages[:end] for name in stage], examples, rows)
        for end in range(1, len(stages) + 1)
    ]
    *early, last = (_confidences(stage, unseen)[rows] for stage in fused)
    found = examples.fight[rows] & (last >= min(THRESHOLDS.values()))
    floors = [
        min(float(np.quantile(one[found], LOST_SHARE)), HIGHEST_FLOOR) if found.any() else 0.0
        for one in early
    ]
    return Calibrated(
        [stage._replace(floor=floor) for stage, floor in zip(fused, [*floors, 0.0], strict=True)], rows, last
    )


def _fused(unseen: Mapping[str, Floats], names: Sequence[str], examples: Examples, rows: Indices) -> Stage:
    fight, clip = examples.fight[rows], examples.clip[rows]
    weights = 1 / np.minimum(np.bincount(clip)[clip], WINDOWS_A_CLIP)
    weights *= weights.sum() / 2 / np.bincount(fight, weights)[fight.astype(int)]
    names = list(names)
    while True:
        fitted = LogisticRegression().fit(
            np.column_stack([unseen[name][rows] for name in names]), fight, weights
        )
        found = dict(zip(names, fitted.coef_[0].tolist(), strict=True))
        worst = min(found, key=found.__getitem__)
        # An SVM that says "fight" must never lower the confidence.
        if found[worst] >= 0 or len(names) == 1:
            return Stage(
                {name: max(weight, 0.0) for name, weight in found.items()}, float(fitted.intercept_[0]), 0.0
            )
        names.remove(worst)


def _confidences(stage: Stage, unseen: Mapping[str, Floats]) -> Floats:
    return np.array(
        [stage.confidence(dict(zip(unseen, row, strict=True))) for row in zip(*unseen.values(), strict=True)]
    )
