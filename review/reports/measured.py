"""What was measured on one camera around an incident, sample by sample."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from inference import tables
from inference.models import CHUNK_S, Analysis
from review.reports.sources import Source
from review.reports.times import Span, uncovered
from vision.spreadsheets import csv_text

MIN_GAP_S = 1.0


class Sample(NamedTuple):
    at: datetime
    analysis: Analysis
    row: tables.Row


class Measured:
    """Where analyses overlap, the incident's own is taken, and then the newest that has data."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.analyses: list[Analysis] = []
        self.samples: list[Sample] = []
        start, end = span = source.measured_span
        found = source.camera.analyses.filter(current=True, starts_at__lt=end, ends_at__gt=start)
        usable = [
            one
            for one in found.select_related("recording").defer("checkpoint")
            if (one.recording == source.undated if source.undated else one.time_known)
        ]
        covered: list[Span] = []
        for analysis in sorted(usable, key=lambda one: one.pk != source.incident.analysis_id):
            whole = max(start, analysis.starts_at), min(end, analysis.time_at(analysis.analysed_s))
            gaps = [(analysis.time_at(first), analysis.time_at(last)) for first, last in analysis.gaps]
            if parts := uncovered(whole, [*covered, *gaps]):
                self.analyses.append(analysis)
                self.samples += [sample for part in parts for sample in _samples(analysis, part)]
                covered += parts
        self.samples.sort(key=lambda sample: sample.at)
        self.gaps = uncovered(span, covered, MIN_GAP_S)

    def seconds(self, at: datetime) -> float:
        return round((at - self.source.incident.starts_at).total_seconds(), 3)

    def counts(self) -> tuple[list[float], list[float | None]]:
        """Seconds from the incident's start, and people in view. None marks a gap."""
        points = [(self.seconds(at), row["count"]) for at, _, row in self.samples]
        marked = sorted(
            [*points, *((self.seconds(at), None) for at, _ in self.gaps)], key=lambda point: point[0]
        )
        return [t for t, _ in marked], [count for _, count in marked]

    def csv(self) -> str:
        """A row for each sample, and one with no figures where a gap begins."""
        columns = {name: analysis for _, analysis, row in self.samples for name in row if name != "t"}
        titles = {name: _title(name, analysis) for name, analysis in columns.items()}
        rows: list[tuple[datetime, list[Any]]] = [(at, [None] * (len(titles) + 1)) for at, _ in self.gaps]
        rows += [(at, [analysis.pk, *map(row.get, titles)]) for at, analysis, row in self.samples]
        rows.sort(key=lambda row: row[0])
        lines = ([self.source.moment(at).exact, self.seconds(at), *cells] for at, cells in rows)
        return csv_text([["time", "seconds from the incident's start", "analysis", *titles.values()], *lines])


def _samples(analysis: Analysis, span: Span) -> Iterator[Sample]:
    from_s, to_s = ((at - analysis.starts_at).total_seconds() for at in span)
    chunks = analysis.chunks.filter(index__range=(from_s // CHUNK_S, to_s // CHUNK_S))
    for packed in filter(None, chunks.values_list("table", flat=True)):
        for row in tables.rows_of(tables.unpack(packed)):
            if from_s <= row["t"] < to_s:
                yield Sample(analysis.time_at(row["t"]), analysis, row)


def _title(column: str, analysis: Analysis) -> str:
    measure, _, key = column.partition(":")
    shapes = analysis.lines if measure in ("in", "out") else analysis.scene["zones"]
    return next((f"{measure}: {shape['name']}" for shape in shapes if str(shape["id"]) == key), column)
