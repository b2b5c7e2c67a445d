"""The measurements around an incident, ready to chart."""

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from inference import tables
from inference.models import CHUNK_S, Analysis, Chunk, Incident, Measurement

MAX_POINTS = 600
MIN_MARGIN_S = 15.0
BY_MINUTE_FROM_S = 3600
BREAK_S = 3.0
TITLES = {
    "count": ("People in view", "people"),
    "speed": ("Mean speed", "body heights a second"),
    "dispersal": ("Dispersal score", ""),
    "fight": ("Fight score", ""),
    "packing": ("Estimated density", "people a square metre"),
    "zone": ("People in the zone", "people"),
    "per_m2": ("Density in the zone", "people a square metre"),
}


class Series(NamedTuple):
    name: str
    title: str
    unit: str
    threshold: float | None  # the line that it crossed to raise the incident
    t: list[float]  # seconds from the incident's start
    values: list[float | None]  # None breaks the curve where there is no data


def signals_of(incident: Incident) -> list[Series]:
    """From a while before the incident to a while after it. Each point is the highest of its stretch."""
    length_s = (incident.ends_at - incident.starts_at).total_seconds()
    margin = timedelta(seconds=max(MIN_MARGIN_S, length_s / 2))
    start, end = incident.starts_at - margin, incident.ends_at + margin
    span_s = (end - start).total_seconds()
    by_minute = span_s > BY_MINUTE_FROM_S
    step_s = max(span_s / MAX_POINTS, 60 if by_minute else 0)
    peaks: dict[str, dict[int, tuple[float, float]]] = defaultdict(dict)
    for moment, row in (_minutes if by_minute else _samples)(incident.camera_id, start, end):
        t = (moment - incident.starts_at).total_seconds()
        for name in row.keys() & incident.signals:
            point, stretch = (row[name], round(t, 3)), math.floor(t / step_s)
            peaks[name][stretch] = max(peaks[name].get(stretch, point), point)
    thresholds = incident.facts.get("thresholds", {})
    return [
        Series(name, *TITLES[name.partition(":")[0]], thresholds.get(name), *_curve(peaks[name], step_s))
        for name in incident.signals
        if peaks[name]
    ]


def _curve(peaks: dict[int, tuple[float, float]], step_s: float) -> tuple[list[float], list[float | None]]:
    times: list[float] = []
    values: list[float | None] = []
    for _, (value, t) in sorted(peaks.items()):
        if times and t - times[-1] > max(BREAK_S, 2 * step_s):
            times.append(round((t + times[-1]) / 2, 3))
            values.append(None)
        times.append(t)
        values.append(value)
    return times, values


def _samples(camera_id: int, start: datetime, end: datetime) -> Iterator[tuple[datetime, tables.Row]]:
    analyses = Analysis.objects.filter(camera=camera_id, current=True, starts_at__lt=end, ends_at__gt=start)
    for analysis in analyses.only("starts_at"):
        from_s, to_s = ((moment - analysis.starts_at).total_seconds() for moment in (start, end))
        chunks = Chunk.objects.filter(analysis=analysis, index__range=(from_s // CHUNK_S, to_s // CHUNK_S))
        for packed in filter(None, chunks.values_list("table", flat=True)):
            rows = tables.rows_of(tables.unpack(packed))
            yield from ((analysis.time_at(row["t"]), row) for row in rows if from_s <= row["t"] <= to_s)


def _minutes(camera_id: int, start: datetime, end: datetime) -> Iterator[tuple[datetime, tables.Row]]:
    minutes = Measurement.objects.filter(camera=camera_id, starts_at__range=(start, end))
    for starts_at, summary in minutes.values_list("starts_at", "summary"):
        yield starts_at, {name: highest for name, (_, _, highest) in summary.items()}
