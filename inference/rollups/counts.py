"""Many cameras' counts over any span, as cells, each read from the coarsest store that is fine enough."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice, repeat

import numpy as np
import orjson
from django.db.models import Q, TextField
from django.db.models.functions import Cast
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from inference import tables
from inference.measurements import covers
from inference.models import CHUNK_S, Analysis, Chunk
from inference.rollups.cells import NO_LOAD, PACKED_FIELDS, cell_of
from inference.rollups.models import Hour

Cells = NDArray[np.float64]  # A row for each cell, in order, with the columns of `Cell`.
START, END, SECONDS, MEAN, PEAK, LOAD = range(6)
LONGEST_HOUR = timedelta(minutes=90)
ANALYSES_A_QUERY = 200  # SQLite limits how many conditions one query may join.


def counts_between(cameras: Sequence[int], since: datetime, until: datetime, step_s: int) -> dict[int, Cells]:
    """The cells that overlap the span. Where nothing was counted there is none."""
    read = _from_hours if step_s >= 60 else _from_chunks
    found = read(cameras, since, until, step_s)
    counts = {}
    for camera in cameras:
        cells = found.get(camera, np.empty((0, 6)))
        first = cells[:, END].searchsorted(since.timestamp(), "right")
        cells = cells[first : cells[:, START].searchsorted(until.timestamp())]
        counts[camera] = cells if step_s in (CHUNK_S, 60, 3600) else _binned(cells, step_s)
    return counts


def _binned(cells: Cells, step_s: int) -> Cells:
    if not len(cells):
        return cells
    firsts = np.flatnonzero(np.diff(np.floor(cells[:, START] / step_s), prepend=-np.inf))
    seconds = np.add.reduceat(cells[:, SECONDS], firsts)
    mean = np.add.reduceat(cells[:, MEAN] * cells[:, SECONDS], firsts) / np.maximum(seconds, 1e-9)
    end, peak, load = (np.maximum.reduceat(cells[:, column], firsts) for column in (END, PEAK, LOAD))
    return np.column_stack([cells[firsts, START], end, seconds, mean, peak, load])


def _from_hours(cameras: Sequence[int], since: datetime, until: datetime, step_s: int) -> dict[int, Cells]:
    hours = Hour.objects.filter(camera__in=cameras, starts_at__gt=since - LONGEST_HOUR, starts_at__lt=until)
    column = "cell" if step_s == 3600 else "minute_cells"
    packed = defaultdict(list)
    for camera, cells in hours.order_by("camera_id", "starts_at").values_list("camera_id", column):
        packed[camera].append(cells)
    return {
        camera: structured_to_unstructured(np.frombuffer(b"".join(parts), PACKED_FIELDS), np.float64)
        for camera, parts in packed.items()
    }


def _from_chunks(cameras: Sequence[int], since: datetime, until: datetime, step_s: int) -> dict[int, Cells]:
    """Where analyses overlap, the newest with data is taken, as it is for minutes."""
    current = Analysis.objects.filter(
        camera__in=cameras, current=True, starts_at__lt=until, ends_at__gt=since
    )
    analyses = sorted(
        current.only("camera_id", "starts_at", "analysed_s", "gaps").order_by(), key=_newest_first
    )
    stored = defaultdict(list)
    for analysis_id, index, data in _chunks(analyses, since, until, whole=step_s < CHUNK_S):
        stored[analysis_id].append((index, data))
    parts: dict[int, list[Cells]] = defaultdict(list)
    newer: dict[int, list[Analysis]] = defaultdict(list)
    for analysis in analyses:
        read = _samples if step_s < CHUNK_S else _summaries
        cells = np.array(list(read(analysis, stored[analysis.pk])), np.float64).reshape(-1, 6)
        for other in newer[analysis.camera_id]:
            offset_s = (analysis.starts_at - other.starts_at).total_seconds()
            cells = cells[[not covers(other, offset_s + t) for t in cells[:, :SECONDS].mean(axis=1).tolist()]]
        cells[:, :SECONDS] += analysis.starts_at.timestamp()
        parts[analysis.camera_id].append(cells)
        newer[analysis.camera_id].append(analysis)
    joined = {camera: np.concatenate(cells) for camera, cells in parts.items()}
    return {camera: cells[cells[:, START].argsort()] for camera, cells in joined.items()}


def _newest_first(analysis: Analysis) -> int:
    return -analysis.pk


def _chunks(
    analyses: Sequence[Analysis], since: datetime, until: datetime, whole: bool
) -> Iterator[tuple[int, int, bytes]]:
    def within(analysis: Analysis) -> Q:
        first, last = ((at - analysis.starts_at).total_seconds() // CHUNK_S for at in (since, until))
        return Q(analysis=analysis.pk, index__range=(first, last))

    conditions = map(within, analyses)
    while batch := list(islice(conditions, ANALYSES_A_QUERY)):
        chunks = Chunk.objects.filter(Q(*batch, _connector=Q.OR), table__isnull=False).order_by()
        # As text, a summary is parsed by orjson, in a fifth of the time.
        yield from chunks.values_list("analysis", "index", "table" if whole else Cast("summary", TextField()))


def _summaries(analysis: Analysis, chunks: list[tuple[int, bytes]]) -> Iterator[Sequence[float]]:
    for index, text in chunks:
        start = index * CHUNK_S
        yield cell_of(orjson.loads(text), start, min(start + CHUNK_S, analysis.analysed_s))


def _samples(analysis: Analysis, chunks: list[tuple[int, bytes]]) -> Iterator[Sequence[float]]:
    for _, packed in chunks:
        table = tables.unpack(packed)
        loads = table.get("load", repeat(NO_LOAD))
        for t, seconds, count, load in zip(table["t"], table["seconds"], table["count"], loads, strict=False):
            yield t, t + seconds, seconds, count, count, load
