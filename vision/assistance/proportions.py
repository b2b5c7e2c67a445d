"""Body proportions as tables, so that the editor uses those of `vision.people` and keeps none of its own."""

from functools import cache
from typing import Any

import numpy as np

from vision.boxes import BODY, HEAD, PARTS, sizes
from vision.people import People, likely_parts

ASPECT_STEP = 0.02
WIDEST_ASPECT = 1.5


@cache
def proportions() -> dict[str, Any]:
    """`layout` is each part's box, in head heights from the head's centre.

    `head_shares` is the head's share of a body box's height, for widths of 0, 1, 2... `aspect_step`s of it.
    """
    layout = likely_parts(People.from_boxes(HEAD, np.array([-0.5, -0.5, 0.5, 0.5])))[0]
    bodies = np.array([[0, 0, aspect, 1] for aspect in np.arange(0, WIDEST_ASPECT, ASPECT_STEP)])
    head_shares = sizes(likely_parts(People.from_boxes(BODY, bodies))[:, HEAD])[:, 1]
    return {
        "layout": dict(zip(PARTS, layout.round(4).tolist(), strict=True)),
        "aspect_step": ASPECT_STEP,
        "head_shares": head_shares.round(4).tolist(),
    }
