"""Turns one chunk's percepts into everything that is stored of it. Nothing here touches the database."""

from dataclasses import dataclass, field
from typing import Any

from inference import tables
from inference.models import Analysis
from inference.overlays import overlay_file, overlay_sample
from vision.incidents.incident import Incident
from vision.pipeline.interpret import MIN_GAP_S, Interpreter, Reading
from vision.pipeline.percepts import Percept
from vision.pipeline.scene import Scene


@dataclass
class Checkpoint:
    interpreter: dict[str, Any] | None = None
    summary: tables.Summary = field(default_factory=dict)
    last_s: float | None = None
    interval_s: float = 0.0
    count_after: float = 0.0  # The count at the latest sign of the open incident.


class Reader:
    """Goes on from an analysis's checkpoint. Every chunk does, so resuming is no special case."""

    def __init__(self, analysis: Analysis) -> None:
        self.checkpoint = Checkpoint(**analysis.checkpoint)
        self.gaps: list[list[float]] = []
        self.found: dict[tuple[str, float], dict[str, Any]] = {}
        self._duration_s = analysis.duration_s
        scene = Scene(
            lines={line["id"]: [*line["points"][0], *line["points"][1]] for line in analysis.lines},
            zones={zone["id"]: zone["points"] for zone in analysis.scene["zones"]},
            ignored=[area["points"] for area in analysis.scene["ignored_areas"]],
        )
        self._interpreter = Interpreter(scene, self.checkpoint.interpreter)
        self._totals = {
            line: [int(tables.total(self.checkpoint.summary, f"{way}:{line}") or 0) for way in ("in", "out")]
            for line in scene.lines
        }

    def read(self, percepts: list[Percept]) -> tuple[tables.Table, bytes]:
        """The chunk's table and overlay file."""
        rows, samples = [], []
        for percept in percepts:
            reading = self._interpreter.step(percept)
            rows.append(self._row(reading, self._advance(reading, percept.interval_s)))
            samples.append(overlay_sample(reading, percept.size, self._totals))
            if reading.incident and reading.t <= reading.incident.end:
                self.checkpoint.count_after = reading.count
            self._note(reading.incident)
        table = tables.table_of(rows)
        self.checkpoint.summary = tables.merged([self.checkpoint.summary, tables.summarise(table)])
        self.checkpoint.interpreter = self._interpreter.state()
        return table, overlay_file(samples)

    def finish(self) -> None:
        self._note(self._interpreter.finish())
        self._gap_until(self._duration_s, if_over_s=max(MIN_GAP_S, 2 * self.checkpoint.interval_s))

    def _advance(self, reading: Reading, interval_s: float) -> float:
        """Moves on to a sample, and returns the time that it stands for."""
        last_s = self.checkpoint.last_s
        if last_s is None or reading.after_gap:
            self._gap_until(reading.t, if_over_s=MIN_GAP_S if last_s is None else 0)
        self.checkpoint.last_s, self.checkpoint.interval_s = reading.t, interval_s
        return interval_s if last_s is None or reading.after_gap else reading.t - last_s

    def _gap_until(self, end_s: float, if_over_s: float) -> None:
        start_s = (self.checkpoint.last_s or 0) + self.checkpoint.interval_s
        if end_s - start_s > if_over_s:
            self.gaps.append([round(start_s, 4), round(end_s, 4)])

    def _row(self, reading: Reading, seconds: float) -> tables.Row:
        row = {"t": round(reading.t, 4), "seconds": round(seconds, 4), "count": round(reading.count, 2)}
        row |= {name: float(f"{getattr(reading, name):.4g}") for name in tables.SIGNALS}
        row |= {f"zone:{zone}": round(count, 2) for zone, count in reading.zone_counts.items()}
        row |= {f"{way}:{line}": 0 for line in self._totals for way in ("in", "out")}
        for crossing in reading.crossings:
            row[f"{crossing.direction}:{crossing.line}"] += 1
            self._totals[crossing.line][crossing.direction == "out"] += 1
        return row

    def _note(self, incident: Incident | None) -> None:
        if incident:
            self.found[incident.kind, incident.raised] = {
                "start_s": incident.start,
                "end_s": incident.end,
                "confidence": round(incident.confidence, 3),
                "facts": {"count_before": incident.people, "count_after": self.checkpoint.count_after},
                "signals": ["speed", "count"],
            }
