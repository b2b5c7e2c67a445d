"""People who walk scripted paths, rendered together with the truth about them."""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats, Image, Indices
from vision.boxes import BODY, HEAD, centres
from vision.people import People
from vision.simulation.figures import Look, draw_figure, part_boxes
from vision.simulation.view import WALL_Z_M, View, paint_hall

NEAR_Z_M, FAR_Z_M = 7.5, WALL_Z_M - 2
OFF_SCREEN_M = 12.0


@dataclass(frozen=True)
class Walker:
    look: Look
    times_s: Floats
    path_xz: Floats

    def at(self, t: float) -> Floats:
        return np.array([np.interp(t, self.times_s, axis) for axis in self.path_xz.T])

    def gait(self, t: float) -> tuple[float, float]:
        """Swing of the legs, and the way faced across the picture."""
        walked = np.r_[0, np.cumsum(np.linalg.norm(np.diff(self.path_xz, axis=0), axis=1))]
        step = self.at(t + 0.1) - self.at(t)
        facing = step[0] / max(float(np.linalg.norm(step)), 1e-6)
        return float(np.sin(np.interp(t, self.times_s, walked) * 4.2) * (0.3 + 0.7 * abs(facing))), facing

    def fleeing(self, t: float, velocity_xz: Floats) -> "Walker":
        """The same path until t, and then a run out of the picture."""
        before, start = self.times_s < t, self.at(t)
        end = start + velocity_xz * 10
        end[1] = np.clip(end[1], 2, WALL_Z_M - 0.5)
        return replace(
            self,
            times_s=np.r_[self.times_s[before], t, t + 10],
            path_xz=np.vstack([self.path_xz[before], start, end]),
        )


def passer_by(rng: np.random.Generator, midway_s: float, z_m: float, rightward: bool) -> Walker:
    """Walks right across the picture, and is in the middle of it at midway_s."""
    half_s = OFF_SCREEN_M / rng.uniform(1.1, 1.5)
    x, drift = OFF_SCREEN_M * (1 if rightward else -1), rng.uniform(-0.8, 0.8)
    path = np.array([[-x, z_m - drift], [x, z_m + drift]])
    return Walker(Look.random(rng), np.array([midway_s - half_s, midway_s + half_s]), path)


def loiterer(rng: np.random.Generator, spot_xz: Floats, until_s: float) -> Walker:
    """Waits near one spot, taking a few steps now and then."""
    times = np.arange(-rng.uniform(0, 2), until_s + 3, 2.5)
    return Walker(Look.random(rng), times, spot_xz + rng.uniform(-0.45, 0.45, (len(times), 2)))


@dataclass(frozen=True)
class Crowd:
    view: View
    hall: Image
    walkers: list[Walker]

    def _pose(self, walker: Walker, t: float) -> tuple[Floats, float]:
        foot, top = self.view.project(np.tile(walker.at(t), (2, 1)), np.array([0, walker.look.height_m]))
        return foot, float(foot[1] - top[1])

    def truth(self, t: float) -> tuple[Indices, People]:
        """The walkers whose heads are in the picture, and their boxes, cut at its edges."""
        parts = np.reshape(
            [part_boxes(w.look, *self._pose(w, t), w.gait(t)[0]) for w in self.walkers], (-1, 3, 4)
        )
        heads = centres(parts[:, HEAD])
        seen = ((heads >= 0) & (heads < self.view.size)).all(axis=1)
        parts = np.clip(parts, 0, np.tile(self.view.size, 2))
        return np.flatnonzero(seen), People(heads[seen], parts[seen], unboxed_xyxy=parts[~seen, BODY])

    def render(self, t: float) -> Image:
        picture = self.hall.copy()
        for walker in sorted(self.walkers, key=lambda walker: -walker.at(t)[1]):
            foot, height_px = self._pose(walker, t)
            if -height_px < foot[0] < self.view.size[0] + height_px:
                draw_figure(picture, walker.look, foot, height_px, *walker.gait(t))
        return picture


def random_frame(seed: int) -> tuple[Image, People]:
    """A training frame from a camera and a crowd of its own. About one in eight is empty."""
    rng = np.random.default_rng(seed)
    view = View(height_m=rng.uniform(4, 7), pitch_deg=rng.uniform(18, 32), focal_px=rng.uniform(600, 900))
    walkers = [
        passer_by(rng, rng.uniform(-5, 5), rng.uniform(NEAR_Z_M - 1, FAR_Z_M), rng.random() < 0.5)
        if rng.random() < 0.6
        else loiterer(rng, rng.uniform([-6, NEAR_Z_M - 1], [6, FAR_Z_M]), 1)
        for _ in range(rng.integers(-4, 36))
    ]
    crowd = Crowd(view, paint_hall(view, rng), walkers)
    return crowd.render(0), crowd.truth(0)[1]
