"""Slides a window over a camera's samples."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future

from vision.arrays import Image
from vision.fights.patches import SLACK_S, WINDOW_S, Patch, patches_in
from vision.fights.sighting import NOTHING, Sighting
from vision.fights.steps import Step, step_between

HOP_S = 0.6
SHORTEST_S = 1.0  # of footage, before the first window
LEAD_IN_S = 3.0  # a run that starts this much earlier finds the same as one from the beginning


class Watch:
    """Give it every sample, in order. The work is done in the pool, which must start its tasks in order."""

    def __init__(self, sight: Callable[[Sequence[Patch]], Sighting], pool: Executor) -> None:
        self._sight, self._pool = sight, pool
        self._last: tuple[float, Image] | None = None
        self._steps: deque[tuple[float, Future[Step | None]]] = deque()  # by when each starts
        self._latest: Future[Sighting] = Future()
        self._latest.set_result(NOTHING)

    def see(self, t: float, grey: Image) -> Future[Sighting]:
        """What the latest window shows."""
        last, self._last = self._last, (t, grey)
        if last is None:
            return self._latest
        self._steps.append((last[0], self._pool.submit(step_between, last[1], grey, t - last[0])))
        while self._steps and self._steps[0][0] < t - WINDOW_S - SLACK_S:
            self._steps.popleft()
        if _hop(t) != _hop(last[0]):
            enough = self._steps and t - self._steps[0][0] >= SHORTEST_S - SLACK_S
            self._latest = self._pool.submit(self._look, [step for _, step in self._steps if enough])
        return self._latest

    def _look(self, steps: list[Future[Step | None]]) -> Sighting:
        return self._sight(patches_in([step.result() for step in steps]))


def _hop(t: float) -> int:
    return math.floor(t / HOP_S + 1e-3)
