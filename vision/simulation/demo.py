"""The demo's clip: people cross a hall and wait in it, until all of them suddenly run."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.simulation.crowd import FAR_Z_M, NEAR_Z_M, Crowd, loiterer, passer_by
from vision.simulation.view import View, paint_hall
from vision.video import write_video

RATE = 15
SEED = 1000  # training frames use the seeds below this
WAITING_SPOTS_XZ = [
    (-3.0, 9.5),
    (-5.0, 13.0),
    (-2.6, 15.0),
    (2.2, 8.6),
    (3.9, 11.5),
    (5.4, 15.5),
    (2.2, 14.0),
]
RUN_SPEEDS_M_S = (4.0, 5.2)


@dataclass(frozen=True)
class DemoTruth:
    crowd: Crowd
    duration_s: float
    dispersal_s: float
    line: tuple[float, float, float, float] = (0.5, 0.1, 0.5, 1.0)
    zone: tuple[tuple[float, float], ...] = ((0.56, 0.3), (0.97, 0.3), (0.97, 0.88), (0.56, 0.88))

    def count_at(self, t: float) -> int:
        return len(self.crowd.truth(t)[1])

    @property
    def crossings(self) -> tuple[int, int]:
        """In and out. The line stands straight ahead of the camera, where the floor's x is 0."""
        times = np.arange(0, self.duration_s, 1 / RATE)
        sides = [np.interp(times, walker.times_s, walker.path_xz[:, 0]) > 0 for walker in self.crowd.walkers]
        changes = np.diff(np.array(sides, int), axis=1)
        return int((changes > 0).sum()), int((changes < 0).sum())


def demo_truth(short: bool = False, seed: int = SEED) -> DemoTruth:
    rng = np.random.default_rng(seed)
    dispersal_s, duration_s = (8.0, 12.0) if short else (33.0, 40.0)
    walkers = [loiterer(rng, np.array(spot), duration_s) for spot in WAITING_SPOTS_XZ]
    walkers += [
        passer_by(rng, midway_s, rng.uniform(NEAR_Z_M, FAR_Z_M), rightward=rng.random() < 0.6)
        for midway_s in np.arange(-4.2, dispersal_s + 6, 1.9).tolist()
    ]
    for number, walker in enumerate(walkers):
        start_s = dispersal_s + rng.uniform(0, 0.4)
        heading = np.array([np.copysign(1, walker.at(start_s)[0]), rng.uniform(-0.35, 0.15)])
        walkers[number] = walker.fleeing(start_s, heading * rng.uniform(*RUN_SPEEDS_M_S))
    view = View()
    return DemoTruth(Crowd(view, paint_hall(view, rng), walkers), duration_s, dispersal_s)


def write_demo(path: str | Path, short: bool = False, seed: int = SEED) -> DemoTruth:
    truth = demo_truth(short, seed)
    times = np.arange(round(truth.duration_s * RATE)) / RATE
    write_video(path, map(truth.crowd.render, times.tolist()), RATE)
    return truth
