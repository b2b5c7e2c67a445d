"""Sudden dispersal: a calm crowd starts to run.

Two tests keep ordinary scenes quiet. A crowd that starts to walk is too slow in body heights a second, and a
race is no faster than it was a moment ago.
"""

from dataclasses import dataclass, field, replace
from statistics import median

import numpy as np

from vision.arrays import Floats, Mask
from vision.incidents.incident import Incident

RUNNING_SPEED = 1.4  # body heights a second; people walk at about 0.8
COUNT_SWAY = (
    0.3  # that speed is lower by up to this share if the view is emptying, and higher if it is filling
)
COUNT_NOISE = 2.0  # people
OVER_CALM = 2.0  # a runner is also this many times as fast as the crowd's mean was
MIN_PEOPLE = 4.0
MIN_RUNNERS = 2.0
MIN_RUNNING_SHARE = 0.35
UNBOXED_TRUST = 0.6  # flow at a bare head point may be that of a flag or a vehicle behind it
HOLD_S = 0.55  # of running, before the alarm; a cut or a jolt lasts one sample
QUIET_S = 2.0  # without running, before it is over
CALM_SPAN_S = (12.0, 1.5)  # the calm level comes from between these times ago
MIN_CALM_S = 1.0
JUST_BEFORE_SAMPLES = 12
FAST_SPEED = 2.5  # the speed, and the fall in the count, that give full confidence
LARGE_FALL = 0.5


@dataclass
class DispersalDetector:
    history: list[list[float]] = field(default_factory=list)  # time, mean speed, count
    running_s: float = 0.0  # rises while people run, and falls while they do not
    stirred_s: float = 0.0  # when that last left zero
    open: Incident | None = None

    def step(
        self, t: float, step_s: float, count: float, speeds: Floats, weights: Floats, boxed: Mask
    ) -> Incident | None:
        """Takes the count and the people whose speed is known. Gives the open or just closed incident."""
        self.history = [row for row in self.history if 0 < t - row[0] < CALM_SPAN_S[0]]
        calm = [row for row in self.history if t - row[0] >= CALM_SPAN_S[1]]
        measured = float(weights.sum())
        if measured >= 1 and not self.open:
            self.history.append([t, float(weights @ speeds) / measured, count])
        before = median(row[2] for row in calm[-JUST_BEFORE_SAMPLES:]) if calm else count
        calm_speed = median(row[1] for row in calm) if calm else 0.0

        runs = speeds > max(_running_speed(before, count), OVER_CALM * calm_speed)
        runners = float(weights[runs] @ np.where(boxed[runs], 1, UNBOXED_TRUST))
        # Flashing light loses most people's flow, and what is left of it is wild.
        running = runners >= max(MIN_RUNNERS, MIN_RUNNING_SHARE * max(measured, count / 2))
        if not self.running_s:
            self.stirred_s = t - step_s
        self.running_s = max(self.running_s + (step_s if running else -step_s), 0)

        was_calm = len(calm) * step_s >= MIN_CALM_S and before >= MIN_PEOPLE
        if running and self.running_s >= HOLD_S and was_calm and not self.open:
            self.open = Incident("dispersal", self.stirred_s, t, t, 0.0, before)
        if running and self.open:
            pace = float(np.average(speeds[runs], weights=weights[runs]))
            signs = (runners / measured, pace / FAST_SPEED, (1 - count / self.open.people) / LARGE_FALL)
            confidence = 0.5 + 0.49 * float(np.clip(signs, 0, 1).mean())
            self.open = replace(self.open, end=t, confidence=max(self.open.confidence, confidence))
        return self.finish() if self.open and t - self.open.end > QUIET_S else self.open

    def finish(self) -> Incident | None:
        incident, self.open, self.running_s = self.open, None, 0.0
        return incident and replace(incident, closed=True)


def _running_speed(count_before: float, count: float) -> float:
    change = min(max(abs(count - count_before) - COUNT_NOISE, 0) / max(count_before, 1), COUNT_SWAY)
    return RUNNING_SPEED * (1 + change if count > count_before else 1 - change)
