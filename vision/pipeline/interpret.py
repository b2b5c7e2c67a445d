"""The cheap stage: from percepts to counts, tracks, crossings and incidents. It only looks back."""

import math
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.boxes import BODY, Boxes, centres
from vision.incidents.incident import Incident
from vision.incidents.unusual import Usual
from vision.motion import crowd_state
from vision.pipeline.floor import Standing, on_the_floor
from vision.pipeline.percepts import Percept
from vision.pipeline.perspective import Perspective
from vision.pipeline.scene import Scene
from vision.pipeline.watching import Watches
from vision.tracking.crossings import DIRECTIONS, Crossing, crossing
from vision.tracking.flux import flux, untracked
from vision.tracking.tracker import Track, Tracker
from vision.trajectories.counting import FlowCounter
from vision.trajectories.runtime import FlowClassifier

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
    flow: list[Crossing]  # of the trajectories that end here, as the flow classifier sees them
    tracks: list[Tracked]
    boxes: Boxes
    heat: Floats
    kinetic_energy: float
    density: float
    entropy: float
    speed: float  # the people's mean, in body heights a second
    series: dict[str, float]  # what the detectors of incidents go by
    incidents: list[Incident]  # those that this sample raises or prolongs, at every level of sensitivity


class Blind(NamedTuple):
    """A sample in which the camera shows nothing, so that nothing is measured."""

    t: float
    incidents: list[Incident]


@dataclass
class _Memory:
    origin_s: float = 0.0  # where this recording starts on the clock of everything else here
    sampled_s: float | None = None
    last_s: float | None = None  # the latest sample that was not blind
    radius: float | None = None
    counts: list[list[float]] = field(default_factory=list)  # time, count, each zone's count
    owed: dict[str, float] = field(default_factory=dict)  # part of a person, for each line and direction
    tracker: Tracker = field(default_factory=Tracker)
    perspective: Perspective = field(default_factory=Perspective)
    flow: FlowCounter = field(default_factory=FlowCounter)
    flow_counted: list[int | None] = field(default_factory=list)  # tracks, at the end of earlier recordings
    watches: Watches = field(default_factory=Watches)

    @classmethod
    def restored(cls, state: dict[str, Any]) -> "_Memory":
        state = deepcopy(state)
        tracker = state["tracker"]
        tracker["tracks"] = [Track(**track) for track in tracker["tracks"]]
        state["tracker"], state["watches"] = Tracker(**tracker), Watches.restored(state["watches"])
        state["perspective"] = Perspective(**state["perspective"])
        state["flow"] = FlowCounter(**state["flow"])
        return cls(**state)


class Interpreter:
    def __init__(
        self, scene: Scene, state: dict[str, Any] | None = None, classifier: FlowClassifier | None = None
    ) -> None:
        self.scene, self.classifier = scene, classifier
        self._memory = _Memory.restored(state) if state else _Memory()

    def state(self) -> dict[str, Any]:
        """All that it remembers, as JSON. An interpreter of the same scene goes on from it."""
        return asdict(self._memory)

    def expect(self, usual: Sequence[Usual], day_s: float) -> None:
        """Before the first sample: the usual crowd in each hour of the day, and the time of day."""
        self._memory.watches.usual, self._memory.watches.day_s = [list(hour) for hour in usual], day_s

    def go_on(self, later_s: float) -> None:
        """Takes the next recording, which starts this much later than the one so far did."""
        self._memory.origin_s += later_s

    def finish(self) -> list[Crossing]:
        """The flow of those still in view. Their tracks stay, and the next recording does not count them."""
        memory = self._memory
        flow = self._uncounted(deepcopy(memory.flow).finish(self.classifier)) if self.classifier else []
        in_view = [track for track in memory.flow_counted if str(track) in memory.flow.paths]
        memory.flow_counted = [*in_view, *(passed.track for passed in flow)]
        return flow

    def step(self, percept: Percept) -> Reading | Blind:
        """Times are the recording's own, so an incident that began in an earlier one starts below zero."""
        origin_s = self._memory.origin_s
        if not origin_s:
            return self._step(percept)
        result = self._step(replace(percept, t=percept.t + origin_s))
        incidents = [incident.earlier_by(origin_s) for incident in result.incidents]
        if isinstance(result, Blind):
            return Blind(percept.t, incidents)
        crossings = [passed._replace(t=passed.t - origin_s) for passed in result.crossings]
        return replace(result, t=percept.t, crossings=crossings, incidents=incidents)

    def _step(self, percept: Percept) -> Reading | Blind:
        memory, t, size = self._memory, percept.t, percept.size
        step_s, _ = _since(memory.sampled_s, percept)
        memory.sampled_s = t
        people = on_the_floor(percept, self.scene, memory.perspective, step_s)
        if (faults := memory.watches.blindness(percept, step_s, people)) is not None:
            return Blind(t, faults)
        step_s, after_gap = _since(memory.last_s, percept)
        if after_gap:
            memory.tracker.tracks, memory.radius = [], None
        memory.last_s = t

        count, zone_counts = self._steady_counts(people, percept)
        series, incidents = memory.watches.step(
            percept, step_s, self.scene, people, [count, *zone_counts.values()]
        )
        whole_heads, moving = people.heads_xy[people.weights >= 0.5], people.only(~np.isnan(people.speeds))
        radius = crowd_state.mean_radius(whole_heads, size)
        energy, memory.radius = crowd_state.kinetic_energy(memory.radius, radius, step_s), radius
        watched = self.scene.watches(centres(percept.boxes.xyxy), size)
        bodies = watched & (percept.boxes.part == BODY)
        tracks = memory.tracker.step(t, percept.boxes[bodies], percept.box_velocities[bodies])
        tracked = [Tracked(track.id, track.xyxy) for track in tracks if track.confirmed]
        flow = memory.flow.step(t, tracked, size, self.classifier) if self.classifier else []
        return Reading(
            t=t,
            after_gap=after_gap,
            count=count,
            zone_counts=zone_counts,
            crossings=self._crossings(tracks, moving, percept, step_s),
            flow=self._uncounted(flow),
            tracks=tracked,
            boxes=percept.boxes[watched],
            heat=self._heat(percept),
            kinetic_energy=energy,
            density=crowd_state.crowd_density(count),
            entropy=crowd_state.distribution_entropy(whole_heads, size),
            speed=float(moving.weights @ moving.speeds / max(moving.weights.sum(), 1)),
            series=series,
            incidents=incidents,
        )

    def _uncounted(self, flow: list[Crossing]) -> list[Crossing]:
        return [passed for passed in flow if passed.track not in self._memory.flow_counted]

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


def _since(last_s: float | None, percept: Percept) -> tuple[float, bool]:
    """The time that a sample stands for, and whether a gap comes before it."""
    step_s = percept.interval_s if last_s is None else percept.t - last_s
    after_gap = not 0 < step_s <= max(MIN_GAP_S, 2.5 * percept.interval_s)
    return percept.interval_s if after_gap else step_s, after_gap
