"""Turns one chunk's percepts into everything that is stored of it. Nothing here writes to the database."""

from dataclasses import dataclass, field
from typing import Any

from inference import continuity, tables
from inference.history import usual_crowd
from inference.models import Analysis
from inference.overlays import overlay_file, overlay_sample
from training.registry.active import models_for, models_named
from vision.errors import BadInput
from vision.incidents import fruin
from vision.incidents.crowding import Capacity, is_over
from vision.incidents.incident import Incident
from vision.kinds.roles import Role
from vision.pipeline.interpret import MIN_GAP_S, Interpreter, Reading
from vision.pipeline.percepts import Percept
from vision.pipeline.scene import Scene
from vision.tracking.crossings import DIRECTIONS, Crossing
from vision.trajectories.runtime import FlowClassifier

BUSY, CROWDED = 0.5, 1.0  # of the load


@dataclass
class Checkpoint:
    interpreter: dict[str, Any] | None = None
    summary: tables.Summary = field(default_factory=dict)
    last_s: float | None = None
    interval_s: float = 0.0


class Reader:
    """Goes on from an analysis's checkpoint. Every chunk does, so resuming is no special case."""

    def __init__(self, analysis: Analysis) -> None:
        self.checkpoint = Checkpoint(**analysis.checkpoint)
        self.follows = analysis.follows
        self.gaps: list[list[float]] = []
        self.found: dict[tuple[object, ...], Incident] = {}
        self._duration_s = analysis.duration_s
        self._scene, classifier = _scene(analysis), _flow_classifier(analysis)
        self._interpreter = Interpreter(self._scene, self.checkpoint.interpreter, classifier)
        if self.checkpoint.interpreter is None:
            self._begin(analysis)
        summary = self.checkpoint.summary
        self._totals = {
            line: [int(tables.total(summary, f"{way}:{line}") or 0) for way in DIRECTIONS]
            for line in self._scene.lines
        }

    def read(self, percepts: list[Percept]) -> tuple[tables.Table | None, bytes]:
        """The chunk's table and overlay file. There is no table if the camera was blind throughout."""
        rows, samples = [], []
        for percept in percepts:
            reading = self._interpreter.step(percept)
            if isinstance(reading, Reading):
                rows.append(self._row(reading, self._advance(reading, percept.interval_s)))
                samples.append(overlay_sample(reading, percept.size, self._totals))
            for one in reading.incidents:
                variant = one.sign.variant if one.sign.kind == "fault" else ""
                self.found[one.level, one.sign.kind, variant, one.sign.zone, one.raised] = one
        table = tables.table_of(rows) if rows else None
        self.checkpoint.summary = tables.merged([self.checkpoint.summary, tables.summarise(table or {})])
        self.checkpoint.interpreter = self._interpreter.state()
        return table, overlay_file(samples)

    def finish(self) -> tables.Row:
        """Gives what must be added to the last row: the flow of those who are still in view."""
        self._gap_until(self._duration_s, if_over_s=max(MIN_GAP_S, 2 * self.checkpoint.interval_s))
        flow = {name: count for name, count in _flow(self._interpreter.finish()).items() if count}
        self.checkpoint.interpreter = self._interpreter.state()
        return flow

    def _begin(self, analysis: Analysis) -> None:
        before = continuity.preceding(analysis)
        self.follows = continuity.going_on_from(before, analysis)
        if before and self.follows:
            state = before.checkpoint["interpreter"]
            self._interpreter = Interpreter(self._scene, state, self._interpreter.classifier)
            self._interpreter.go_on(continuity.later_s(before, analysis))
        elif analysis.time_known:
            local = analysis.starts_at.astimezone(analysis.camera.site.zone)
            self._interpreter.expect(
                usual_crowd(analysis), local.hour * 3600 + local.minute * 60 + local.second
            )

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
        seconds = round(seconds, 4)
        row = {"t": round(reading.t, 4), "seconds": seconds, "count": round(reading.count, 2)}
        row |= {name: float(f"{getattr(reading, name):.4g}") for name in tables.SIGNALS}
        row |= {name: round(value, 3) for name, value in reading.series.items()}
        level = (row["load"] >= BUSY) + (row["load"] > CROWDED)
        row |= {name: seconds if n == level else 0 for n, name in enumerate(tables.CROWD_LEVELS)}
        for zone, count in reading.zone_counts.items():
            row[f"zone:{zone}"] = round(count, 2)
            if capacity := self._scene.capacities.get(zone):
                row |= {
                    f"{name}:{zone}": value for name, value in _fullness(count, capacity, seconds).items()
                }
        row |= {f"{way}:{line}": 0 for line in self._totals for way in DIRECTIONS}
        for crossing in reading.crossings:
            row[f"{crossing.direction}:{crossing.line}"] += 1
            self._totals[crossing.line][crossing.direction == "out"] += 1
        return row | (_flow(reading.flow) if self._interpreter.classifier else {})


def _fullness(count: float, capacity: Capacity, seconds: float) -> tables.Row:
    row = {"over_s": seconds if is_over(count, capacity.limit) else 0}
    if capacity.area_m2:
        level = fruin.level(count / capacity.area_m2, capacity.use)
        row["per_m2"] = round(count / capacity.area_m2, 3)
        row |= {name: seconds if letter == level else 0 for name, letter in tables.FRUIN_LEVELS.items()}
    return row


def _flow(crossings: list[Crossing]) -> tables.Row:
    return {f"flow_{way}": sum(passed.direction == way for passed in crossings) for way in DIRECTIONS}


def _scene(analysis: Analysis) -> Scene:
    zones = analysis.scene["zones"]
    return Scene(
        lines={line["id"]: [*line["points"][0], *line["points"][1]] for line in analysis.lines},
        zones={zone["id"]: zone["points"] for zone in zones},
        ignored=[area["points"] for area in analysis.scene["ignored_areas"]],
        capacities={
            zone["id"]: Capacity(zone["limit"], zone["floor_m2"], zone["use"])
            for zone in zones
            if zone.get("limit") or zone.get("floor_m2")
        },
    )


def _flow_classifier(analysis: Analysis) -> FlowClassifier | None:
    if Role.FLOW not in analysis.model_versions:
        return None
    try:
        return models_named({Role.FLOW: analysis.model_versions[Role.FLOW]}).load(Role.FLOW)
    except BadInput:
        # It has been deleted, and a new line must still reach old footage.
        return models_for(analysis.camera_id).load(Role.FLOW)
