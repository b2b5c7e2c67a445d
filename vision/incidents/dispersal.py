"""Sudden dispersal: most of a calm crowd starts to run at once."""

from dataclasses import dataclass, field, replace

import numpy as np

from vision.arrays import Floats
from vision.incidents.incident import Incident

RUNNING_SPEED = 1.2  # body heights a second
OVER_CALM = 2.0
MIN_RUNNERS = 2.5
MIN_RUNNING_SHARE = 0.3
HOLD_S = 0.5
QUIET_S = 1.5
CALM_S = 10.0
MIN_CALM_S = 2.0


@dataclass
class DispersalDetector:
    calm: list[list[float]] = field(default_factory=list)
    stirred_s: float | None = None
    open: Incident | None = None

    def step(self, t: float, speeds: Floats, weights: Floats) -> Incident | None:
        count = float(weights.sum())
        self.calm = [row for row in self.calm if t - row[0] < CALM_S]
        earlier = [row for row in self.calm if t - row[0] > 1]
        level = float(np.median([row[1] for row in earlier])) if earlier else np.inf
        runners = float(weights @ (speeds > max(RUNNING_SPEED, OVER_CALM * level)))
        if count:
            self.calm.append([t, float(weights @ speeds) / count, count])
        running = runners >= max(MIN_RUNNERS, MIN_RUNNING_SHARE * count)
        if self.open:
            if running:
                self.open = replace(self.open, end=t)
            return self.finish() if t - self.open.end > QUIET_S else self.open
        self.stirred_s = (self.stirred_s or t) if running else None
        if self.stirred_s and t - self.stirred_s >= HOLD_S:
            self.open = Incident("dispersal", self.stirred_s, t, t, runners / count, count)
        return self.open

    def finish(self) -> Incident | None:
        incident, self.open, self.stirred_s = self.open, None, None
        return incident and replace(incident, closed=True)

    def shift(self, by_s: float) -> None:
        self.calm = [[t + by_s, *rest] for t, *rest in self.calm]
        self.stirred_s = None
        self.open = self.open and self.open.shifted(by_s)
