"""Zones that hold more people than their limit, or soon will."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import correlation, linear_regression
from typing import Any, NamedTuple

from vision.incidents import fruin
from vision.incidents.alarms import Rule
from vision.incidents.incident import Sign

OVER = Rule((1, 1, 1), holds_s=(30, 10, 4), quiet_s=20)
# Its strength is a minute over the time that is left: so 30 s, 60 s and 120 s ahead.
AHEAD = Rule((2, 1, 0.5), holds_s=(5, 5, 5), quiet_s=30, described_by="first")
ROUNDING = 0.5  # counts are not whole
STEADY_S = 1.5
FAR_OVER = (1.5, 5)  # times the limit, and people over it
TREND_S = (20, 60)  # the shortest and longest stretch that a trend is drawn through
MIN_FIT = 0.85
STILL_RISING = 0.4  # of the whole slope, in the last third
MIN_GAIN = 4  # people over that stretch
SUDDEN = (25, 0.25)  # a shorter stretch, and the share of the limit that must be gained over it
MIN_FULLNESS = 0.5


class Capacity(NamedTuple):
    """At least one of the first two is known."""

    typed_limit: int | None
    area_m2: float | None
    use: str

    @property
    def limit(self) -> int:
        return self.typed_limit or fruin.limit(self.area_m2 or 0, self.use)


@dataclass
class ZoneWatch:
    count: float | None = None
    history: list[list[float]] = field(default_factory=list)  # time and count, once a second
    slope: float = 0.0  # people a second, while the rise is steady

    def step(self, t: float, step_s: float, count: float, zone: int, capacity: Capacity) -> Iterator[Sign]:
        self.count = count = steadied(self.count, count, step_s, STEADY_S)
        if not self.history or t - self.history[-1][0] >= 1 - 1e-6:
            self.history = [*(row for row in self.history if t - row[0] < TREND_S[1]), [t, count]]
            self.slope = self._rise(t, capacity.limit) if count >= MIN_FULLNESS * capacity.limit else 0.0
        limit = capacity.limit
        signals: dict[str, float | None] = {f"zone:{zone}": limit}
        if capacity.area_m2:
            signals[f"per_m2:{zone}"] = limit / capacity.area_m2
        if is_over(count, limit):
            yield _over(count, zone, capacity, signals)
        elif self.slope:
            in_s = max((limit - count) / self.slope, 1)
            facts = {"count": count, "limit": limit, "per_minute": 60 * self.slope, "in_s": in_s}
            confidence = 0.5 + 0.4 * count / limit
            yield Sign("crowding_ahead", 60 / in_s, confidence, "notice", facts, signals, zone=zone)

    def _rise(self, t: float, limit: int) -> float:
        # A rise that has only just begun fits no line through the whole stretch.
        lately = [row for row in self.history if t - row[0] < SUDDEN[0]]
        return _steady_rise(lately, max(SUDDEN[1] * limit, MIN_GAIN)) or _steady_rise(self.history, MIN_GAIN)


def steadied(before: float | None, now: float, step_s: float, over_s: float) -> float:
    return now if before is None else now + (before - now) * math.exp(-step_s / over_s)


def is_over(count: float, limit: int) -> bool:
    return count > limit + ROUNDING


def sureness(times_over: float) -> float:
    """A count that is only just over may be the counter's error."""
    return min(0.5 + (times_over - 1), 0.99)


def _over(count: float, zone: int, capacity: Capacity, signals: dict[str, float | None]) -> Sign:
    limit = capacity.limit
    facts: dict[str, Any] = {"peak": count, "limit": limit}
    if capacity.area_m2:
        per_m2 = count / capacity.area_m2
        facts |= {"per_m2": per_m2, "fruin": fruin.level(per_m2, capacity.use)}
    far_over = count >= max(FAR_OVER[0] * limit, limit + FAR_OVER[1])
    severity = "critical" if far_over or facts.get("fruin") == "F" else "warning"
    return Sign("crowding", count / limit, sureness(count / limit), severity, facts, signals, zone=zone)


def _steady_rise(history: list[list[float]], min_gain: float) -> float:
    times, counts = zip(*history, strict=True)
    if times[-1] - times[0] < TREND_S[0] or len(times) < 8 or counts[-1] - counts[0] < min_gain:
        return 0.0
    slope, third = linear_regression(times, counts).slope, len(times) // 3
    # A trainload arrives in one step, which a line also fits well.
    still_rising = linear_regression(times[-third:], counts[-third:]).slope > STILL_RISING * slope
    return slope if still_rising and correlation(times, counts) >= MIN_FIT else 0.0
