"""A camera's minutes. They are always worked out afresh from chunks, so nothing can be added twice."""

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import groupby

from inference import tables
from inference.locks import lock_camera
from inference.models import CHUNK_S, Analysis, Chunk, Measurement, StaleSpan
from inference.rollups.hours import rebuild_hours
from inference.tables import Summary
from jobs.running import Running

MINUTE = timedelta(minutes=1)
REBUILT_AT_ONCE = timedelta(hours=1)


def rebuild(camera_id: int, start: datetime, end: datetime) -> None:
    """Rewrites each minute that the span touches. Where analyses overlap, the newest with data is taken."""
    start = start.replace(second=0, microsecond=0)
    end = start + math.ceil((end - start) / MINUTE) * MINUTE
    overlapping = Analysis.objects.filter(
        camera=camera_id, current=True, starts_at__lt=end, ends_at__gt=start
    )
    newer: list[tuple[float, Analysis]] = []
    parts: dict[int, list[Summary]] = defaultdict(list)
    for analysis in overlapping.only("starts_at", "analysed_s", "gaps").order_by("-pk"):
        offset_s = (analysis.starts_at - start).total_seconds()
        for minute, summary in _minutes(analysis, offset_s, (end - start).total_seconds(), newer):
            parts[minute].append(summary)
        newer.append((offset_s, analysis))
    Measurement.objects.filter(camera=camera_id, starts_at__gte=start, starts_at__lt=end).delete()
    Measurement.objects.bulk_create(
        _measurement(camera_id, start + minute * MINUTE, tables.merged(summaries))
        for minute, summaries in parts.items()
    )
    rebuild_hours(camera_id, start, end)


def _minutes(
    analysis: Analysis, offset_s: float, length_s: float, newer: list[tuple[float, Analysis]]
) -> Iterator[tuple[int, Summary]]:
    indices = (-offset_s // CHUNK_S, (length_s - offset_s) // CHUNK_S)
    chunks = Chunk.objects.filter(analysis=analysis, index__range=indices)

    def minute_of(t: float) -> int:
        at_s = round(offset_s + t, 6)
        taken = not 0 <= at_s < length_s or any(covers(other, at_s - its_s) for its_s, other in newer)
        return -1 if taken else int(at_s // 60)

    for packed in chunks.values_list("table", flat=True):
        table, row = tables.unpack(packed) if packed else {"t": []}, 0
        for minute, run in groupby(table["t"], minute_of):
            first, row = row, row + len(list(run))
            if minute >= 0:
                yield minute, tables.summarise({name: table[name][first:row] for name in _kept(table)})


def _kept(table: tables.Table) -> list[str]:
    """A recording's own lines, whose ids are negative, are not the camera's."""
    return [name for name in table if name != "t" and ":-" not in name]


def covers(analysis: Analysis, t: float) -> bool:
    t = round(t, 6)
    return 0 <= t < analysis.analysed_s and not any(start <= t < end for start, end in analysis.gaps)


def _measurement(camera_id: int, starts_at: datetime, summary: Summary) -> Measurement:
    samples, count_sum, count_peak = summary["count"]
    return Measurement(
        camera_id=camera_id,
        starts_at=starts_at,
        seconds=min(summary["seconds"][1], 60),
        samples=int(samples),
        count_sum=count_sum,
        count_peak=count_peak,
        summary=summary,
    )


def mark_stale(analysis: Analysis) -> None:
    StaleSpan.objects.create(
        camera_id=analysis.camera_id, starts_at=analysis.starts_at, ends_at=analysis.ends_at
    )


def rebuild_next_stale(job: Running, camera_id: int) -> bool:
    """Rebuilds one piece of the latest stale span, and returns whether there was any."""
    stale = StaleSpan.objects.filter(camera=camera_id).order_by("-ends_at")
    if not stale.exists():
        return False
    with job.commit(checkpoint=job.checkpoint):
        lock_camera(camera_id)
        if span := stale.first():
            start = max(span.starts_at, span.ends_at - REBUILT_AT_ONCE)
            rebuild(camera_id, start, span.ends_at)
            stale.filter(ends_at__gt=start).update(ends_at=start)
            stale.filter(ends_at=start, starts_at__gte=start).delete()
    return True
