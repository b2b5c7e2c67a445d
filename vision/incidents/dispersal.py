"""Sudden dispersal: a calm crowd starts to run.

Two tests keep ordinary scenes quiet. A crowd that starts to walk is too slow in body heights a second, and a
race is no faster than this camera's crowd has been.
"""

import math
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Mask
from vision.incidents.alarms import Rule
from vision.incidents.incident import Sign

# The score is 0.5 where just enough people run just fast enough. A cut or a jolt lasts one sample.
RULE = Rule(
    (0.56, 0.5, 0.45), holds_s=(0.95, 0.55, 0.55), quiet_s=2, described_by="latest", charted="dispersal"
)
RUNNING_SPEED = 1.4  # body heights a second; people walk at about 0.8
COUNT_SWAY = 0.3  # that speed is up to this share lower if the view is emptying, and higher if it is filling
COUNT_NOISE = 2.0  # people
OVER_CALM = 2.0  # a runner is also this many times as fast as the crowd's mean was
MIN_PEOPLE = 4.0
MIN_RUNNERS = 2.0
MIN_RUNNING_SHARE = 0.35
UNBOXED_TRUST = 0.6  # flow at a bare head point may be that of a flag or a vehicle behind it
CALM_SPAN_S = (12.0, 1.5)  # the recent calm level comes from between these times ago
HABIT_S = 600.0  # and the camera's lasting one from about this long
MIN_CALM_S = 1.0
JUST_BEFORE_SAMPLES = 12
FAST_SPEED = 2.5  # the speed, and the fall in the count, that give full confidence
LARGE_FALL = 0.5
ONE_WAY = 0.7  # the length of the mean of the runners' directions, each of length 1
CRITICAL_RUNNERS = 8
FADE_S = 3.0  # the charted score falls no faster than this, since the last runners are too few to measure


class Movers(NamedTuple):
    """The people whose speed is known."""

    speeds: Floats  # body heights a second
    headings_xy: Floats  # over the floor, of any length
    weights: Floats
    boxed: Mask


@dataclass
class _Flight:
    """While people run, they are still compared with how things were before."""

    seen_s: float
    count_before: float
    calm_speed: float
    runners: float = 0.0
    together: float = 0.0
    of: float = 0.0


@dataclass
class DispersalWatch:
    history: list[list[float]] = field(default_factory=list)  # time, mean speed, count
    habit: list[float] = field(default_factory=lambda: [0.0, 0.0])  # fading sums of speed and of time
    flight: dict[str, float] | None = None
    score: float = 0.0

    def step(self, t: float, step_s: float, count: float, people: Movers) -> Sign | None:
        if self.flight and t - self.flight["seen_s"] > RULE.quiet_s:
            self.flight = None
        self.history = [row for row in self.history if 0 < t - row[0] < CALM_SPAN_S[0]]
        flight = _Flight(**self.flight) if self.flight else self._before(t, step_s)
        measured = float(people.weights.sum())
        if measured >= 1:
            self._remember(t, step_s, count, float(people.weights @ people.speeds) / measured)
        if flight is None:
            self.score *= math.exp(-step_s / FADE_S)
            return None

        calm_speed = max(flight.calm_speed, self.habit[0] / max(self.habit[1], HABIT_S / 10))
        running_speed = max(_running_speed(flight.count_before, count), OVER_CALM * calm_speed)
        # Flashing light loses most people's flow, and what is left of it is wild.
        pace = _pace(people, max(MIN_RUNNERS, MIN_RUNNING_SHARE * max(measured, count / 2)))
        score = pace / (pace + running_speed)
        self.score = max(score, self.score * math.exp(-step_s / FADE_S))
        if score < min(RULE.thresholds):
            return None
        flight.seen_s = t
        sign = _sign(score, flight, count, people, people.speeds >= min(pace, running_speed))
        self.flight = vars(flight)
        return sign

    def _before(self, t: float, step_s: float) -> _Flight | None:
        calm = [row for row in self.history if t - row[0] >= CALM_SPAN_S[1]]
        if len(calm) * step_s < MIN_CALM_S - 1e-6:
            return None
        count = median(row[2] for row in calm[-JUST_BEFORE_SAMPLES:])
        return _Flight(t, count, median(row[1] for row in calm)) if count >= MIN_PEOPLE else None

    def _remember(self, t: float, step_s: float, count: float, speed: float) -> None:
        self.history.append([t, speed, count])
        keep = math.exp(-step_s / HABIT_S)
        self.habit = [self.habit[0] * keep + speed * step_s, self.habit[1] * keep + step_s]


def _running_speed(count_before: float, count: float) -> float:
    change = min(max(abs(count - count_before) - COUNT_NOISE, 0) / max(count_before, 1), COUNT_SWAY)
    return RUNNING_SPEED * (1 + change if count > count_before else 1 - change)


def _pace(people: Movers, enough: float) -> float:
    """The speed that enough people reach."""
    fastest = np.argsort(-people.speeds, kind="stable")
    so_far = np.cumsum((people.weights * np.where(people.boxed, 1, UNBOXED_TRUST))[fastest])
    last = np.searchsorted(so_far, enough - 1e-6)
    return float(people.speeds[fastest[last]]) if last < len(fastest) else 0.0


def _sign(score: float, flight: _Flight, count: float, people: Movers, runs: Mask) -> Sign:
    weights, headings = people.weights[runs], people.headings_xy[runs]
    runners = float(weights.sum())
    directions = headings / np.maximum(np.linalg.norm(headings, axis=1, keepdims=True), 1e-6)
    flight.together += float(np.linalg.norm(weights @ directions))
    flight.of += runners
    speed = float(weights @ people.speeds[runs]) / runners
    signs = (
        runners / people.weights.sum(),
        speed / FAST_SPEED,
        (1 - count / flight.count_before) / LARGE_FALL,
    )
    # Those who have left the view ran too.
    ran = max(flight.runners, runners, runners + flight.count_before - count)
    flight.runners = min(ran, max(flight.count_before, count))
    return Sign(
        "dispersal",
        score,
        confidence=0.5 + 0.49 * float(np.clip(signs, 0, 1).mean()),
        severity="critical" if flight.runners >= CRITICAL_RUNNERS else "warning",
        facts={"count_before": flight.count_before, "count_after": count, "runners": flight.runners},
        signals={"dispersal": None, "speed": None, "count": None},
        variant="one_way" if flight.together >= ONE_WAY * flight.of else "scattering",
    )
