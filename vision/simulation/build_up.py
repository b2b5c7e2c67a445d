"""A slow build-up: people cross a hall until their way is shut, and then pack in until nobody moves."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.arrays import Floats
from vision.simulation.crowd import OFF_SCREEN_M, Crowd, Walker, passer_by
from vision.simulation.figures import Look
from vision.simulation.view import View, paint_hall
from vision.video import write_video

RATE = 5
SEED = 2000
FLOOR_XZ = np.array([[-3.0, 13.0], [3.0, 13.0], [3.0, 8.5], [-3.0, 8.5]])  # where they pack
SPACING_M = 0.55  # so 3.3 people a square metre
SWAY_M = 0.04


@dataclass(frozen=True)
class BuildUpTruth:
    crowd: Crowd
    shut_s: float
    standstill_s: float
    duration_s: float

    @property
    def zone(self) -> list[list[float]]:
        """The corners of the packed floor, in shares of the frame."""
        return (self.crowd.view.project(FLOOR_XZ) / self.crowd.view.size).tolist()

    @property
    def floor_m(self) -> tuple[float, float]:
        width, length = np.ptp(FLOOR_XZ, axis=0).tolist()
        return width, length

    def in_zone_at(self, t: float) -> int:
        at = np.array([walker.at(t) for walker in self.crowd.walkers])
        return int(((at >= FLOOR_XZ.min(axis=0)) & (at <= FLOOR_XZ.max(axis=0))).all(axis=1).sum())


def build_up_truth(
    free_s: float = 40, filling_s: float = 100, still_s: float = 30, seed: int = SEED
) -> BuildUpTruth:
    rng, view = np.random.default_rng(seed), View()
    (left, near), (right, far) = FLOOR_XZ.min(axis=0), FLOOR_XZ.max(axis=0)
    standstill_s, duration_s = free_s + filling_s, free_s + filling_s + still_s
    walkers = [
        passer_by(rng, midway_s, rng.uniform(near, far), rightward=True)
        for midway_s in np.arange(-5, free_s - 2, 1.2).tolist()
    ]
    spots = [
        np.array([x, z]) + rng.uniform(-0.12, 0.12, 2)
        for x in np.arange(right - SPACING_M / 2, left, -SPACING_M)
        for z in rng.permutation(np.arange(near + SPACING_M / 2, far, SPACING_M))
    ]
    arrivals_s = np.linspace(free_s + 2, standstill_s, len(spots)).tolist()
    walkers += [_joiner(rng, spot, at_s, duration_s) for spot, at_s in zip(spots, arrivals_s, strict=True)]
    return BuildUpTruth(Crowd(view, paint_hall(view, rng), walkers), free_s, standstill_s, duration_s)


def _joiner(rng: np.random.Generator, spot_xz: Floats, arrives_s: float, until_s: float) -> Walker:
    """Walks in from the left, and then only sways."""
    sets_out_s = arrives_s - (spot_xz[0] + OFF_SCREEN_M) / rng.uniform(1.1, 1.4)
    waiting_s = np.arange(arrives_s, until_s + 3, rng.uniform(1.5, 2.5))
    swaying = spot_xz + rng.uniform(-SWAY_M, SWAY_M, (len(waiting_s), 2))
    path = np.vstack([[-OFF_SCREEN_M, spot_xz[1]], swaying])
    return Walker(Look.random(rng), np.r_[sets_out_s, waiting_s], path)


def write_build_up(path: str | Path, truth: BuildUpTruth) -> None:
    times = np.arange(round(truth.duration_s * RATE)) / RATE
    write_video(path, map(truth.crowd.render, times.tolist()), RATE)
