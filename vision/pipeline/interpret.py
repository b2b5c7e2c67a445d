"""The cheap stage: from percepts to counts, tracks, crossings and incidents. It only looks back."""

from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.boxes import BODY, Boxes, centres
from vision.incidents.dispersal import DispersalDetector
from vision.incidents.incident import Incident
from vision.motion import crowd_state
from vision.pipeline.floor import on_the_floor
from vision.pipeline.percepts import Percept
from vision.pipeline.perspective import Perspective
from vision.pipeline.scene import Scene
from vision.tracking.crossings import Crossing, crossing
from vision.tracking.tracker import Track, Tracker

MIN_GAP_S = 1.0


class Tracked(NamedTuple):
    id: int
    xyxy: list[float]


@dataclass(frozen=True)
class Reading:
    t: float
    after_gap: bool
    count: float
    zone_counts: dict[int, float]
    crossings: list[Crossing]
    tracks: list[Tracked]
    boxes: Boxes
    heads: Floats
    heat: Floats
    kinetic_energy: float
    density: float
    entropy: float
    speed: float  # the people's mean, in body heights a second
    incident: Incident | None


@dataclass
class _Memory:
    last_s: float | None = None
    radius: float | None = None
    tracker: Tracker = field(default_factory=Tracker)
    perspective: Perspective = field(default_factory=Perspective)
    dispersal: DispersalDetector = field(default_factory=DispersalDetector)

    @classmethod
    def restored(cls, state: dict[str, Any]) -> "_Memory":
        memory = cls(**deepcopy(state))
        tracker, dispersal = deepcopy(state["tracker"]), deepcopy(state["dispersal"])
        memory.tracker = Tracker([Track(**track) for track in tracker["tracks"]], tracker["next_id"])
        memory.perspective = Perspective(**state["perspective"])
        incident = dispersal.pop("open")
        memory.dispersal = DispersalDetector(**dispersal, open=incident and Incident(**incident))
        return memory


class Interpreter:
    def __init__(self, scene: Scene, state: dict[str, Any] | None = None) -> None:
        self.scene = scene
        self._memory = _Memory.restored(state) if state else _Memory()

    def state(self, shift_s: float = 0.0) -> dict[str, Any]:
        """All that it remembers, as JSON, with `shift_s` added to every time."""
        memory = deepcopy(self._memory)
        if memory.last_s is not None:
            memory.last_s += shift_s
        for track in memory.tracker.tracks:
            track.seen_s += shift_s
        memory.dispersal.shift(shift_s)
        return asdict(memory)

    def finish(self) -> Incident | None:
        return self._memory.dispersal.finish()

    def step(self, percept: Percept) -> Reading:
        memory, t, size = self._memory, percept.t, percept.size
        step_s = percept.interval_s if memory.last_s is None else t - memory.last_s
        after_gap = not 0 < step_s <= max(MIN_GAP_S, 2.5 * percept.interval_s)
        if after_gap:
            memory.tracker.tracks, memory.radius, step_s = [], None, percept.interval_s
        memory.last_s = t

        heads, weights, feet_xy, speeds = on_the_floor(percept, self.scene, memory.perspective, step_s)
        whole_heads, measured = heads[weights >= 0.5], ~np.isnan(speeds)
        speeds, speed_weights = speeds[measured], weights[measured]
        count, radius = float(weights.sum()), crowd_state.mean_radius(whole_heads, size)
        energy, memory.radius = crowd_state.kinetic_energy(memory.radius, radius, step_s), radius
        watched = self.scene.watches(centres(percept.boxes.xyxy), size)
        bodies = watched & (percept.boxes.part == BODY)
        tracks = memory.tracker.step(t, percept.boxes[bodies], percept.box_velocities[bodies])
        return Reading(
            t=t,
            after_gap=after_gap,
            count=count,
            zone_counts=self.scene.zone_counts(feet_xy, weights, size),
            crossings=self._crossings(tracks, percept),
            tracks=[Tracked(track.id, track.xyxy) for track in tracks if track.confirmed],
            boxes=percept.boxes[watched],
            heads=whole_heads,
            heat=self._heat(percept),
            kinetic_energy=energy,
            density=crowd_state.crowd_density(count),
            entropy=crowd_state.distribution_entropy(whole_heads, size),
            speed=float(speed_weights @ speeds / max(speed_weights.sum(), 1)),
            incident=memory.dispersal.step(t, speeds, speed_weights, count, step_s),
        )

    def _crossings(self, tracks: list[Track], percept: Percept) -> list[Crossing]:
        width, height = percept.size
        return [
            found
            for line, (x1, y1, x2, y2) in self.scene.lines.items()
            for track in tracks
            if (found := crossing(track, line, (x1 * width, y1 * height, x2 * width, y2 * height)))
        ]

    def _heat(self, percept: Percept) -> Floats:
        if not self.scene.ignored:
            return percept.heat
        rows, columns = percept.heat.shape
        cells = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5
        return percept.heat * self.scene.watches(cells, (columns, rows))
