"""Sudden dispersal: a calm crowd starts to run.

Two tests keep ordinary scenes quiet. A crowd that starts to walk is too slow in body heights a second, and a
race is no faster than it was a moment ago.
"""

from dataclasses import dataclass, field, replace
from statistics import median

from vision.arrays import Floats
from vision.incidents.incident import Incident

RUNNING_SPEED = 1.25  # body heights a second; people walk at about 0.8
OVER_CALM = 2.0  # a runner is also this many times as fast as the crowd's mean was
MIN_PEOPLE = 4.0
MIN_RUNNERS = 2.5
MIN_RUNNING_SHARE = 0.25
HOLD_S = 0.55  # of running, before the alarm; a cut or a jolt lasts one sample
QUIET_S = 2.0  # without running, before it is over
CALM_SPAN_S = (12.0, 1.5)  # the calm level comes from between these times ago
MIN_CALM_S = 1.0
FAST_SPEED = 2.0  # the speed, and the fall in the count, that give full confidence
LARGE_FALL = 0.5


@dataclass
class DispersalDetector:
    history: list[list[float]] = field(default_factory=list)  # time, mean speed, count
    running_s: float = 0.0  # rises while people run, and falls while they do not
    stirred_s: float | None = None
    open: Incident | None = None

    def step(self, t: float, speeds: Floats, weights: Floats, count: float, step_s: float) -> Incident | None:
        """Takes the people whose speed is known, and gives the open or just closed incident."""
        self.history = [row for row in self.history if 0 < t - row[0] < CALM_SPAN_S[0]]
        calm = [row for row in self.history if t - row[0] >= CALM_SPAN_S[1]]
        measured = float(weights.sum())
        if measured >= 1 and not self.open:
            self.history.append([t, float(weights @ speeds) / measured, count])

        calm_speed = median(row[1] for row in calm) if calm else 0.0
        runs = speeds > max(RUNNING_SPEED, OVER_CALM * calm_speed)
        runners = float(weights @ runs)
        running = runners >= max(MIN_RUNNERS, MIN_RUNNING_SHARE * measured)
        self.running_s = max(self.running_s + (step_s if running else -step_s / 2), 0)
        if not self.running_s:
            self.stirred_s = None
        elif self.stirred_s is None:
            self.stirred_s = t - step_s

        if not self.open and running and self.running_s >= HOLD_S and len(calm) * step_s >= MIN_CALM_S:
            people = median(row[2] for row in calm[-10:])
            if people >= MIN_PEOPLE and self.stirred_s is not None:
                self.open = Incident("dispersal", self.stirred_s, t, t, 0.0, people)
        if self.open and running:
            pace = float(weights[runs] @ speeds[runs]) / runners
            signs = (runners / measured, pace / FAST_SPEED, (1 - count / self.open.people) / LARGE_FALL)
            confidence = 0.5 + 0.49 * sum(min(max(sign, 0), 1) for sign in signs) / len(signs)
            self.open = replace(self.open, end=t, confidence=max(self.open.confidence, confidence))
        return self.finish() if self.open and t - self.open.end > QUIET_S else self.open

    def finish(self) -> Incident | None:
        incident, self.open, self.running_s, self.stirred_s = self.open, None, 0.0, None
        return incident and replace(incident, closed=True)

    def shift(self, by_s: float) -> None:
        self.history = [[t + by_s, *rest] for t, *rest in self.history]
        self.stirred_s = None if self.stirred_s is None else self.stirred_s + by_s
        self.open = self.open and self.open.shifted(by_s)
