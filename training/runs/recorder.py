"""Stores a training's progress and curves as it goes."""

import math
from collections.abc import Mapping
from time import monotonic

from jobs.running import Running
from training.runs.models import Point, Run
from vision.kinds.training import Diverged

WRITE_EVERY_S = 1.0


class Recorder:
    def __init__(self, job: Running, run: Run, fold: int, span: tuple[float, float]) -> None:
        """`span` is the stretch of the whole job that this training is."""
        self._job, self._run, self._fold, self._span = job, run, fold, span
        self._waiting: dict[tuple[str, int], float] = {}
        self._begun: set[str] = set()
        self._share = span[0]
        self._next_write_s = 0.0

    def progress(self, share: float) -> None:
        start, end = self._span
        self._share = start + (end - start) * min(float(share), 1)
        self._job.progress(self._share)
        self._write_if_due()

    def plot(self, step: int, values: Mapping[str, float]) -> None:
        for curve, value in values.items():
            if math.isfinite(value):
                self._waiting[curve[:100], int(step)] = float(value)
            elif "loss" in curve.lower():
                raise Diverged(
                    f"The {curve} is no longer a number at step {step:,}. Try a lower learning rate."
                )
        self._write_if_due()

    def write(self) -> None:
        if not self._waiting:
            return
        points = self._run.points.filter(fold=self._fold)
        # Getting further than any attempt did shows that the job is not one that always dies.
        further = self._share > (self._job.checkpoint or 0)
        with self._job.commit(self._share if further else None):
            for curve, step in self._waiting:
                if curve not in self._begun:
                    # A resumed run goes over the steps since its checkpoint again.
                    points.filter(curve=curve, step__gte=step).delete()
                    self._begun.add(curve)
            Point.objects.bulk_create(
                (
                    Point(run=self._run, fold=self._fold, curve=curve, step=step, value=value)
                    for (curve, step), value in self._waiting.items()
                ),
                update_conflicts=True,
                update_fields=["value"],
                unique_fields=["run", "fold", "curve", "step"],
            )
        self._waiting = {}

    def _write_if_due(self) -> None:
        if self._waiting and monotonic() >= self._next_write_s:
            self.write()
            self._next_write_s = monotonic() + WRITE_EVERY_S
