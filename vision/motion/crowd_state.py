"""The three values by which the crowd-clustering paper describes a crowd (its equations 6 to 10)."""

import numpy as np

from vision.arrays import Floats, Size

ENTROPY_BINS = 20


def mean_radius(heads_xy: Floats, size: Size) -> float | None:
    """Equation 6: the heads' mean distance from the centre of the frame, in pixels."""
    if not len(heads_xy):
        return None
    return float(np.hypot(heads_xy[:, 0] - size[0] / 2, heads_xy[:, 1] - size[1] / 2).mean())


def kinetic_energy(radius_before: float | None, radius: float | None, step_s: float) -> float:
    """Equation 7, with a mass of 1, in pixels squared per second squared. It is 0 without two crowds."""
    if radius_before is None or radius is None:
        return 0.0
    return 0.5 * ((radius - radius_before) / step_s) ** 2


def crowd_density(count: float, correction: float = 1.0, area: float = 1.0) -> float:
    """Equation 8. The paper takes the frame's area as 1."""
    return correction * count / area


def distribution_entropy(heads_xy: Floats, size: Size) -> float:
    """Equations 9 and 10: Shannon entropy, in bits, of where the heads stand, averaged over the two axes."""
    if not len(heads_xy):
        return 0.0
    bins = np.clip((heads_xy / size * ENTROPY_BINS).astype(int), 0, ENTROPY_BINS - 1)
    heads_per_bin = np.concatenate([np.bincount(axis) for axis in bins.T])
    shares = heads_per_bin[heads_per_bin > 0] / len(heads_xy)
    return float((shares * np.log2(1 / shares)).sum() / 2)
