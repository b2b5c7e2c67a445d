"""Runs every detector of incidents on a sample, and gives the series that they go by."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vision.incidents import crowding, dispersal, faults, fight, unusual
from vision.incidents.alarms import Alarms
from vision.incidents.crowding import ZoneWatch
from vision.incidents.dispersal import DispersalWatch, Movers
from vision.incidents.faults import FaultWatch
from vision.incidents.incident import Incident
from vision.incidents.moved import ViewWatch
from vision.incidents.unusual import CrowdWatch, Usual
from vision.motion.packing import packing
from vision.pipeline.floor import FORESHORTENING, Standing
from vision.pipeline.percepts import Percept
from vision.pipeline.scene import Scene

RULES = {
    "dispersal": dispersal.RULE,
    "fight": fight.RULE,
    "crowding": crowding.OVER,
    "crowding_ahead": crowding.AHEAD,
    "unusual_crowd": unusual.UNUSUAL,
    "standstill": unusual.STANDSTILL,
    "fault": faults.RULE,
}
UPSET_S = 0.5  # after a cut or a flash, movement means nothing for this long


@dataclass
class Watches:
    usual: list[list[Any]] = field(default_factory=lambda: [list(Usual())])  # for each hour of the day
    day_s: float = 0.0  # the time of day at time 0
    upset_s: float | None = None
    faults: FaultWatch = field(default_factory=FaultWatch)
    view: ViewWatch = field(default_factory=ViewWatch)
    dispersal: DispersalWatch = field(default_factory=DispersalWatch)
    crowd: CrowdWatch = field(default_factory=CrowdWatch)
    zones: dict[str, ZoneWatch] = field(default_factory=dict)
    alarms: Alarms = field(default_factory=Alarms)

    @classmethod
    def restored(cls, state: dict[str, Any]) -> "Watches":
        parts = {"faults": FaultWatch, "view": ViewWatch, "dispersal": DispersalWatch, "crowd": CrowdWatch}
        state = state | {name: part(**state[name]) for name, part in parts.items()}
        state["zones"] = {zone: ZoneWatch(**watch) for zone, watch in state["zones"].items()}
        state["alarms"] = Alarms.restored(state["alarms"])
        return cls(**state)

    def blindness(self, percept: Percept, step_s: float, people: Standing) -> list[Incident] | None:
        """Call it first. None if the camera sees, and otherwise its fault, once that is raised."""
        if not (picture := percept.picture):
            return None
        cut = self.faults.is_cut(picture)
        if cut or self.faults.is_flash(picture):
            self.upset_s = percept.t
        fastest = float(np.nan_to_num(people.speeds).max(initial=0))
        sign = self.faults.step(percept.t, step_s, picture, float(people.weights.sum()), fastest)
        if cut:
            self.dispersal = DispersalWatch()
        return self.alarms.step(percept.t, step_s, [sign], RULES) if sign else None

    def step(
        self, percept: Percept, step_s: float, scene: Scene, people: Standing, counts: list[float]
    ) -> tuple[dict[str, float], list[Incident]]:
        """`counts` are that of the view, and then each zone's."""
        t, (count, *in_zones) = percept.t, counts
        upset = self.upset_s is not None and t - self.upset_s < UPSET_S
        from_above = np.array([percept.pixel_ratio, FORESHORTENING])
        known = ~np.isnan(people.speeds) & (not upset)
        movers = Movers(
            people.speeds[known],
            people.velocities[known] * from_above,
            people.weights[known],
            people.boxed[known],
        )
        signs = [self.view.step(t, percept.sketch), self.dispersal.step(t, step_s, count, movers)]

        per_m2, thick = packing(people.heads_xy * from_above, people.heights_px, people.weights)
        speeds = np.sort(people.speeds[thick[known[thick]]])
        speed = float(speeds[len(speeds) // 2]) if len(speeds) else None
        usual = Usual(*self.usual[int((self.day_s + t) // 3600) % len(self.usual)])
        signs += self.crowd.step(t, step_s, count, per_m2, speed, usual)

        loads = []
        for zone, in_zone in zip(scene.zones, in_zones, strict=True):
            if capacity := scene.capacities.get(zone):
                watch = self.zones.setdefault(str(zone), ZoneWatch())
                signs += watch.step(t, step_s, in_zone, zone, capacity)
                loads.append(in_zone / (capacity.limit + crowding.ROUNDING))
        series = {
            "dispersal": self.dispersal.score,
            "packing": self.crowd.per_m2 or 0.0,
            "load": max(loads, default=self.crowd.load),
        }
        if percept.fight:
            score, *where = percept.fight
            watched = scene.watches(np.reshape(where, (2, 2)).mean(axis=0), (1, 1))
            series["fight"] = score if watched and not upset else 0.0
            # A crowd in flight looks like a fight. A real one outlasts the dispersal, and is raised then.
            if self.alarms.is_open("fight") or not self.alarms.is_open("dispersal"):
                signs.append(fight.sign(series["fight"], where, count))
        return series, self.alarms.step(t, step_s, [sign for sign in signs if sign], RULES)
