"""How much a pixel of each row counts for: the inverse of the area of a person who stands there."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from bs4 import UnicodeDammit
from scipy.io import loadmat
from scipy.stats import siegelslopes

from vision.arrays import Floats
from vision.boxes import BODY, centres, sizes
from vision.counting.examples import Example, spread
from vision.errors import BadInput
from vision.formats.parsing import NUMBER, lines, number

MIN_BODIES, MAX_BODIES = 20, 1000
MAX_FILE_BYTES = 50_000_000


def fitted(examples: Iterable[Example], rows: int) -> Floats | None:
    """From a robust line of the body boxes' height against their row, or None with too few of them."""
    bodies = np.vstack([one.people.parts_xyxy[:, BODY] / one.size[1] for one in examples])
    bodies = np.reshape(spread(list(bodies[~np.isnan(bodies[:, 0])]), MAX_BODIES), (-1, 4))
    places, heights = centres(bodies)[:, 1], sizes(bodies)[:, 1]
    if len(bodies) < MIN_BODIES or not np.ptp(places):
        return None
    slope, intercept = siegelslopes(heights, places)
    weights = np.maximum(intercept + slope * np.linspace(0, 1, rows), heights.min() / 2) ** -2
    return np.asarray(weights / weights.mean())


def imported(file: Path, rows: int) -> Floats:
    """From a map of weights with a row for each row of the picture, as in Mall's `pMapN`."""
    if file.stat().st_size > MAX_FILE_BYTES:
        raise BadInput(f"The perspective file is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    weights = _from_matlab(file) if file.suffix.lower() == ".mat" else _from_text(file)
    if len(weights) < 2 or not np.all(np.isfinite(weights) & (weights > 0)):
        raise BadInput("The perspective file must hold a positive weight for each row, from the top.")
    weights = np.interp(np.linspace(0, 1, rows), np.linspace(0, 1, len(weights)), weights)
    return np.asarray(weights / weights.mean())


def _from_matlab(file: Path) -> Floats:
    try:
        return np.asarray(loadmat(file, variable_names=["pMapN"])["pMapN"], float).mean(axis=1)
    except Exception:  # SciPy raises errors of many kinds for a damaged file.
        raise BadInput("The perspective file is not a MATLAB file that holds “pMapN”.") from None


def _from_text(file: Path) -> Floats:
    """One weight a line, below any titles."""
    weights: list[float] = []
    for row, line in lines(UnicodeDammit(file.read_bytes()).unicode_markup or ""):
        text = line.strip(" \t;,\"'")
        if NUMBER.fullmatch(text):
            weights.append(number(text))
        elif weights or NUMBER.match(text):
            raise BadInput(f"Line {row} of the perspective file must hold one number alone.")
    return np.array(weights)
