"""Head points in MATLAB files, as the counting sets have them."""

from io import BytesIO
from typing import Any

import numpy as np

from vision.arrays import Floats
from vision.formats.sheets import Shape, Unreadable


def variable(content: bytes, name: str) -> Any:
    from scipy.io import loadmat

    try:
        return loadmat(BytesIO(content), variable_names=[name])[name]
    except Exception:  # SciPy raises errors of many kinds for a damaged file.
        raise Unreadable(f"It is not a MATLAB file, of version 7 or earlier, that holds “{name}”.") from None


def from_centres(xy: Floats) -> Floats:
    """MATLAB has the first pixel's centre at 1, and we have it at 0.5."""
    return np.reshape(xy - 0.5, (-1, 2))


def head_shapes(heads_xy: Floats) -> list[Shape]:
    shapes = [Shape(row, "head", xy) for row, xy in enumerate(heads_xy.tolist(), 1)]
    for index in np.flatnonzero(~np.isfinite(heads_xy).all(axis=1)):
        shapes[index].skip = "It is not a usable number."
    return shapes
