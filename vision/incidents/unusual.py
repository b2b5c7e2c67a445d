"""Crowds that are unusual for this camera, and dense ones that stop moving. Nothing need be configured."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from vision.incidents.alarms import Rule
from vision.incidents.crowding import steadied, sureness
from vision.incidents.incident import Sign

UNUSUAL = Rule((1.3, 1, 0.85), holds_s=(40, 15, 10), quiet_s=30)
STANDSTILL = Rule((1.3, 1, 0.8), holds_s=(40, 20, 12), quiet_s=20)
OVER_USUAL = 1.5
MIN_CROWD = 20.0  # people
MIN_STANDSTILL = 30.0
OVER_HABIT = 1.2  # a crowd that this camera often sees waiting is no standstill
# In estimated people a square metre. The estimate is low in a dense crowd, where people hide one another.
CLOSE, DENSE = 0.8, 1.3
STILL, FLOWING = 0.1, 0.25  # body heights a second
STOPPED_WITHIN_S = 180.0
STEADY_S = 3.0
LEVEL_EVERY_S, LEVELS_KEPT = 10.0, 360


class Usual(NamedTuple):
    """The camera's usual peak count on earlier days."""

    people: float = 0.0
    by_hour: bool = False  # whether enough days show this time of day


@dataclass
class CrowdWatch:
    count: float | None = None
    per_m2: float | None = None
    speed: float | None = None
    levels: list[float] = field(default_factory=list)  # earlier counts
    level_s: float | None = None
    level: float | None = None  # their median, when the crowd was last ordinary
    passed: float = 0.0  # the highest of them that cleared again, as a trainload does
    flowed_s: float | None = None  # when a dense crowd last moved, unless it has thinned since
    load: float = 0.0  # the count, as a share of an unusual one

    def step(
        self, t: float, step_s: float, count: float, per_m2: float, speed: float | None, usual: Usual
    ) -> Iterator[Sign]:
        """`speed` is that of the crowd's denser half, where it is known."""
        self.count = count = steadied(self.count, count, step_s, STEADY_S)
        self.per_m2 = per_m2 = steadied(self.per_m2, per_m2, step_s, STEADY_S)
        self.speed = self.speed if speed is None else steadied(self.speed, speed, step_s, STEADY_S)
        habit = usual.people if usual.by_hour else max(usual.people, self.passed)
        expected = habit if usual.by_hour else max(habit, count if self.level is None else self.level)
        unusual_from = max(OVER_USUAL * expected, MIN_CROWD)
        # Without history, a crowd that merely grows may be the morning rush. It must also be packed.
        self.load = count / unusual_from
        if not usual.by_hour:
            self.load = min(self.load, max(per_m2 / CLOSE, 0.7))
        self._remember(t, count)

        if self.load >= min(UNUSUAL.thresholds):
            facts = {"peak": count, "usual": expected, "by_hour": usual.by_hour}
            severity = "warning" if per_m2 >= DENSE else "notice"
            signals = {"count": unusual_from, "packing": None}
            yield Sign("unusual_crowd", self.load, sureness(self.load), severity, facts, signals)
        if self._stands(t, per_m2, grown=count >= OVER_USUAL * expected):
            strength = min(per_m2 / DENSE, count / max(OVER_HABIT * habit, MIN_STANDSTILL))
            signals = {"speed": None, "packing": DENSE, "count": None}
            yield Sign("standstill", strength, sureness(strength), "critical", {"peak": count}, signals)

    def _stands(self, t: float, per_m2: float, grown: bool) -> bool:
        """A seated audience is dense and still too, but it has neither just grown nor just stopped."""
        if self.speed is None or per_m2 < CLOSE:
            self.flowed_s = None
            return False
        stopped = self.flowed_s is not None and t - self.flowed_s < STOPPED_WITHIN_S
        if self.speed >= FLOWING or (stopped and self.speed < STILL):
            self.flowed_s = t
        return self.speed < STILL and (grown or stopped)

    def _remember(self, t: float, count: float) -> None:
        if self.level_s is not None and t - self.level_s < LEVEL_EVERY_S - 1e-6:
            return
        self.level_s = t
        self.levels = [*self.levels[1 - LEVELS_KEPT :], count]
        if self.load < min(UNUSUAL.thresholds) and len(self.levels) >= 2:
            self.level = median(self.levels)
        self.passed, lowest = 0.0, count
        for earlier in reversed(self.levels):
            lowest = min(lowest, earlier)
            self.passed = max(self.passed, earlier if lowest < earlier / 2 else 0)
