"""A fixed camera above a floor, and the empty hall that it sees. The floor is in metres: x across, z away."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size

WALL_Z_M = 19.0


@dataclass(frozen=True)
class View:
    size: Size = (704, 576)
    height_m: float = 5.5
    pitch_deg: float = 24.0
    focal_px: float = 760.0

    def project(self, floor_xz: Floats, up_m: float | Floats = 0.0) -> Floats:
        """Pixels of points that stand up_m above the floor."""
        floor_xz = np.asarray(floor_xz, float)
        sin, cos = np.sin(np.radians(self.pitch_deg)), np.cos(np.radians(self.pitch_deg))
        x, z, down = floor_xz[..., 0], floor_xz[..., 1], self.height_m - up_m
        depth = np.maximum(z * cos + down * sin, 0.1)
        offset = np.stack([x / depth, (down * cos - z * sin) / depth], axis=-1)
        return offset * self.focal_px + np.divide(self.size, 2)


def paint_hall(view: View, rng: np.random.Generator) -> Image:
    """A tiled floor with a painted strip, and a far wall with pillars and panels."""
    width, height = view.size
    floor = rng.uniform(90, 190) + rng.uniform(-14, 14, 3)
    picture = np.empty((height, width, 3), np.uint8)
    picture[:] = rng.uniform(80, 210) + rng.uniform(-25, 25, 3)

    def fill(corners_xzu: list[tuple[float, float, float]], colour: Floats) -> None:
        corners = np.array(corners_xzu)
        outline = np.rint(view.project(corners[:, :2], corners[:, 2]) * 16).astype(np.int32)
        cv2.fillConvexPoly(picture, outline, colour.tolist(), cv2.LINE_AA, shift=4)

    def on_floor(x1: float, z1: float, x2: float, z2: float, colour: Floats) -> None:
        fill([(x1, z1, 0), (x2, z1, 0), (x2, z2, 0), (x1, z2, 0)], colour)

    def on_wall(x1: float, low: float, x2: float, high: float, colour: Floats) -> None:
        fill([(x1, WALL_Z_M, low), (x2, WALL_Z_M, low), (x2, WALL_Z_M, high), (x1, WALL_Z_M, high)], colour)

    on_floor(-24, 0, 24, WALL_Z_M, floor * 0.86)
    tile = rng.uniform(0.9, 1.6)
    for x in np.arange(-16, 16, tile).tolist():
        for z in np.arange(1, WALL_Z_M, tile).tolist():
            on_floor(x + 0.03, z + 0.03, x + tile, min(z + tile, WALL_Z_M), floor + rng.uniform(-6, 6))
    on_floor(-24, WALL_Z_M - 1.3, 24, WALL_Z_M - 1.0, np.array([60, 190, 220]))
    for x in np.arange(-16 + rng.uniform(0, 3), 16, rng.uniform(3.4, 5)).tolist():
        on_wall(x, 0, x + 0.5, 9, floor * 0.55)
        on_wall(x + 1.1, rng.uniform(0, 1.2), x + 2.7, rng.uniform(2, 3), rng.uniform(40, 200, 3))
    light = cv2.resize(rng.uniform(0.88, 1.1, (4, 5)), view.size, interpolation=cv2.INTER_CUBIC)
    grain = rng.normal(0, 2, (height, width))
    return np.clip(picture * light[..., None] + grain[..., None], 0, 255).astype(np.uint8)
