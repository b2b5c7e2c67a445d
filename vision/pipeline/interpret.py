"""The cheap stage: from percepts to counts, tracks, crossings and incidents. It only looks back."""

import math
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.boxes import BODY, Boxes, centres
from vision.incidents.dispersal import DispersalDetector
from vision.incidents.incident import Incident
from vision.motion import crowd_state
from vision.pipeline.floor import Standing, on_the_floor
from vision.pipeline.percepts import Percept
from vision.pipeline.perspective import Perspective
from vision.pipeline.scene import Scene
from vision.tracking.crossings import DIRECTIONS, Crossing, crossing
from vision.tracking.flux import flux, untracked
from vision.tracking.tracker import Track, Tracker

MIN_GAP_S = 1.0
STEADY_S = 0.5
OWED_SLACK = 0.3  # an untracked person is seldom seen for all of their passage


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
    counts: list[list[float]] = field(default_factory=list)  # time, count, each zone's count
    owed: dict[str, float] = field(default_factory=dict)  # part of a person, for each line and direction
    tracker: Tracker = field(default_factory=Tracker)
    perspective: Perspective = field(default_factory=Perspective)
    dispersal: DispersalDetector = field(default_factory=DispersalDetector)

    @classmethod
    def restored(cls, state: dict[str, Any]) -> "_Memory":
        state = deepcopy(state)
        tracker, dispersal = state["tracker"], state["dispersal"]
        tracker["tracks"] = [Track(**track) for track in tracker["tracks"]]
        dispersal["open"] = dispersal["open"] and Incident(**dispersal["open"])
        state["tracker"], state["dispersal"] = Tracker(**tracker), DispersalDetector(**dispersal)
        state["perspective"] = Perspective(**state["perspective"])
        return cls(**state)


class Interpreter:
    def __init__(self, scene: Scene, state: dict[str, Any] | None = None) -> None:
        self.scene = scene
        self._memory = _Memory.restored(state) if state else _Memory()

    def state(self) -> dict[str, Any]:
        """All that it remembers, as JSON. An interpreter of the same scene goes on from it."""
        return asdict(self._memory)

    def finish(self) -> Incident | None:
        return self._memory.dispersal.finish()

    def step(self, percept: Percept) -> Reading:
        memory, t, size = self._memory, percept.t, percept.size
        step_s = percept.interval_s if memory.last_s is None else t - memory.last_s
        after_gap = not 0 < step_s <= max(MIN_GAP_S, 2.5 * percept.interval_s)
        if after_gap:
            memory.tracker.tracks, memory.radius, step_s = [], None, percept.interval_s
        memory.last_s = t

        people = on_the_floor(percept, self.scene, memory.perspective, step_s)
        count, zone_counts = self._steady_counts(people, percept)
        whole_heads, moving = people.heads_xy[people.weights >= 0.5], people.only(~np.isnan(people.speeds))
        radius = crowd_state.mean_radius(whole_heads, size)
        energy, memory.radius = crowd_state.kinetic_energy(memory.radius, radius, step_s), radius
        watched = self.scene.watches(centres(percept.boxes.xyxy), size)
        bodies = watched & (percept.boxes.part == BODY)
        tracks = memory.tracker.step(t, percept.boxes[bodies], percept.box_velocities[bodies])
        return Reading(
            t=t,
            after_gap=after_gap,
            count=count,
            zone_counts=zone_counts,
            crossings=self._crossings(tracks, moving, percept, step_s),
            tracks=[Tracked(track.id, track.xyxy) for track in tracks if track.confirmed],
            boxes=percept.boxes[watched],
            heat=self._heat(percept),
            kinetic_energy=energy,
            density=crowd_state.crowd_density(count),
            entropy=crowd_state.distribution_entropy(whole_heads, size),
            speed=float(moving.weights @ moving.speeds / max(moving.weights.sum(), 1)),
            incident=memory.dispersal.step(t, step_s, count, moving.speeds, moving.weights, moving.boxed),
        )

    def _steady_counts(self, people: Standing, percept: Percept) -> tuple[float, dict[int, float]]:
        """The mean over the last moment, since one frame's count flickers with occlusion and compression."""
        zones = self.scene.zone_counts(people.feet_xy, people.weights, percept.size)
        recent = [row for row in self._memory.counts if 0 < percept.t - row[0] < STEADY_S]
        self._memory.counts = [*recent, [percept.t, float(people.weights.sum()), *zones.values()]]
        _, count, *in_zones = map(fmean, zip(*self._memory.counts, strict=True))
        return count, dict(zip(zones, in_zones, strict=True))

    def _crossings(
        self, tracks: list[Track], moving: Standing, percept: Percept, step_s: float
    ) -> list[Crossing]:
        if not self.scene.lines:
            return []
        (width, height), found = percept.size, []
        rest = moving.only(untracked(moving.heads_xy, self._memory.tracker.tracks, percept.t))
        for line, (x1, y1, x2, y2) in self.scene.lines.items():
            line_px = x1 * width, y1 * height, x2 * width, y2 * height
            found += [passed for track in tracks if (passed := crossing(track, line, line_px))]
            shares = flux(line_px, rest.feet_xy, rest.velocities, rest.heights_px, rest.weights, step_s)
            for direction, share in zip(DIRECTIONS, shares, strict=True):
                key = f"{line} {direction}"
                owed = self._memory.owed.get(key, 0.0) + share
                whole = max(math.floor(owed + OWED_SLACK), 0)
                found += [Crossing(line, direction, percept.t, None)] * whole
                self._memory.owed[key] = owed - whole
        return found

    def _heat(self, percept: Percept) -> Floats:
        if not self.scene.ignored:
            return percept.heat
        rows, columns = percept.heat.shape
        cells = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5
        return percept.heat * self.scene.watches(cells, (columns, rows))
