"""Real AdaBoost over trees that are split by histograms of their byte features."""

from collections.abc import Callable

import cv2
import numpy as np
from numba import njit

from vision.acf.forest import Forest
from vision.arrays import Floats, Image, Indices, Mask

BIN_SHIFT = 2
BINS = 256 >> BIN_SHIFT
FEATURES_A_SPLIT = 128
SAMPLES_A_TREE = 8000
LOST_POSITIVES = 0.01  # the share of the training positives that may be under a tree's floor
HIGHEST_FLOOR = -1.0


@njit(cache=True, nogil=True, fastmath=True)
def _grow(
    by_feature: Image, rows: Indices, positive: Mask, weights: Floats, choices: Indices
) -> tuple[Indices, Image]:
    """One tree, a depth at a time. `choices` has the features to try at each depth."""
    nodes = 2 ** len(choices) - 1
    features, thresholds = np.zeros(nodes, np.int32), np.full(nodes, 255, np.uint8)
    at = np.zeros(len(rows), np.int64)
    for depth in range(len(choices)):
        width = 2**depth
        slots = ((at * 2 + positive) * BINS).astype(np.uint32)
        least = np.full(width, np.inf, np.float32)
        histogram = np.empty(width * 2 * BINS, np.float32)
        for feature in choices[depth]:
            values = by_feature[feature]
            histogram[:] = 0
            for index in range(len(rows)):
                histogram[slots[index] + np.uint32(values[rows[index]] >> BIN_SHIFT)] += weights[index]
            for node in range(width):
                no, yes = histogram[node * 2 * BINS :][:BINS], histogram[(node * 2 + 1) * BINS :][:BINS]
                all_no, all_yes, low_no, low_yes = no.sum(), yes.sum(), np.float32(0), np.float32(0)
                for top in range(BINS - 1):
                    low_no, low_yes = low_no + no[top], low_yes + yes[top]
                    loss = np.sqrt(low_no * low_yes) + np.sqrt(abs((all_no - low_no) * (all_yes - low_yes)))
                    if loss < least[node]:
                        least[node], features[width - 1 + node] = loss, feature
                        thresholds[width - 1 + node] = ((top + 1) << BIN_SHIFT) - 1
        for index in range(len(rows)):
            node = width - 1 + at[index]
            at[index] = 2 * at[index] + (by_feature[features[node], rows[index]] > thresholds[node])
    return features, thresholds


@njit(cache=True, nogil=True)
def _leaves_of(by_feature: Image, features: Indices, thresholds: Image) -> Indices:
    at = np.zeros(by_feature.shape[1], np.int64)
    while at[0] < len(features):
        for row in range(len(at)):
            at[row] = 2 * at[row] + 1 + (by_feature[features[at[row]], row] > thresholds[at[row]])
    return at - len(features)


def boost(
    positives: Image,
    negatives: Image,
    trees: int,
    depth: int,
    rng: np.random.Generator,
    report: Callable[[int, float], None],
) -> Forest:
    """`report` is told each tree's number and the logarithm of the loss after it."""
    by_feature = cv2.transpose(np.vstack([positives, negatives]))
    count = len(positives)
    positive = np.arange(by_feature.shape[1]) < count
    weights = np.where(positive, 0.5 / count, 0.5 / len(negatives))
    scores, lost, log_loss = np.zeros(count, np.float32), int(count * LOST_POSITIVES), 0.0
    grown = []
    for tree in range(trees):
        # Light samples are drawn in proportion to their weight, which trims them without bias.
        rows = np.flatnonzero(rng.random(len(weights)) < weights * SAMPLES_A_TREE)
        drawn = np.maximum(weights[rows], 1 / SAMPLES_A_TREE).astype(np.float32)
        choices = rng.integers(len(by_feature), size=(depth, FEATURES_A_SPLIT))
        features, thresholds = _grow(by_feature, rows.astype(np.uint32), positive[rows], drawn, choices)
        leaf = _leaves_of(by_feature, features, thresholds)
        slots = leaf * 2 + positive
        no, yes = np.bincount(slots, weights, 2 << depth).reshape(-1, 2).T + 1e-3
        values = (np.log(yes / no) / 2).astype(np.float32)
        weights *= np.exp(np.outer(values, [1.0, -1.0])).ravel()[slots]
        total = weights.sum()
        weights /= total
        scores += values[leaf[:count]]
        grown.append((features, thresholds, values, np.partition(scores, lost)[lost]))
        log_loss += float(np.log10(total))
        report(tree + 1, log_loss)
    features, thresholds, leaves, lowest = map(np.array, zip(*grown, strict=True))
    # Training positives soon score far higher than new ones will, so a floor never rises.
    return Forest(features, thresholds, leaves, np.minimum.accumulate(np.minimum(lowest, HIGHEST_FLOOR)))
