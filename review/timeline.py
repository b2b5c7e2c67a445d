"""What happened on many cameras over one span: their counts as cells, and their incidents as marks."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from accounts.models import User
from inference.rollups.cells import NO_LOAD, Cell
from review.incidents.models import standing

# The length of a cell, and the longest span that is given in such cells. Both are in seconds.
STEPS = ((1, 120), (10, 1200), (60, 8 * 3600), (300, 2 * 86400), (900, 8 * 86400), (3600, 36 * 86400))
MAX_SPAN_S = STEPS[-1][1]
MAX_CAMERAS = 100
MAX_MARKS = 20_000


def timeline_of(user: User, cameras: Sequence[int], since: datetime, until: datetime) -> dict[str, Any]:
    """It holds NumPy arrays, which orjson writes without making a Python number of each value."""
    import numpy as np

    from inference.rollups.counts import LOAD, counts_between

    step_s = next(step for step, longest in STEPS if (until - since).total_seconds() <= longest)
    marks = _marks(user, cameras, since, until)
    rows = []
    for camera, cells in counts_between(cameras, since, until, step_s).items():
        columns = np.ascontiguousarray(cells.T.round(2))
        columns[LOAD, columns[LOAD] == NO_LOAD] = np.nan
        rows.append(
            {"id": camera, "cells": dict(zip(Cell._fields, columns, strict=True)), "incidents": marks[camera]}
        )
    return {"step_s": step_s, "all_incidents": sum(map(len, marks.values())) < MAX_MARKS, "cameras": rows}


def _marks(
    user: User, cameras: Sequence[int], since: datetime, until: datetime
) -> dict[int, list[dict[str, Any]]]:
    during = standing(user).filter(camera__in=cameras, ends_at__gte=since, starts_at__lt=until).order_by()
    names = ("camera", "pk", "kind", "variant", "severity", "review__verdict", "starts_at", "ends_at")
    marks = defaultdict(list)
    for camera, pk, kind, variant, severity, verdict, start, end in during.values_list(*names)[:MAX_MARKS]:
        described = {
            "id": pk,
            "kind": kind,
            "variant": variant,
            "severity": severity,
            "verdict": verdict or "",
        }
        marks[camera].append(described | {"start": start.timestamp(), "end": end.timestamp()})
    return marks
