"""Draws one walking figure, and says exactly where its three parts are."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image

SKINS_BGR = np.array([[150, 180, 225], [120, 155, 200], [80, 115, 165], [50, 70, 105]])
HAIRS_BGR = np.array([[20, 20, 25], [30, 45, 70], [60, 100, 140], [140, 140, 145]])
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Look:
    height_m: float
    build: float
    coat: Floats
    trousers: Floats
    skin: Floats
    hair: Floats

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Look":
        return cls(
            height_m=rng.uniform(1.58, 1.9),
            build=rng.uniform(0.9, 1.2),
            coat=rng.uniform(20, 220, 3) * rng.uniform(0.3, 1),
            trousers=rng.uniform(20, 90) + rng.uniform(0, 1) * np.array([40, 10, -10]),
            skin=rng.choice(SKINS_BGR),
            hair=rng.choice(HAIRS_BGR),
        )


def part_boxes(look: Look, foot_xy: Floats, height_px: float, swing: float) -> Floats:
    """Body, head-shoulder and head. Swing is how far the legs are apart, from -1 to 1."""
    shoulders = 0.155 * look.build
    half = max(shoulders + 0.05 * abs(swing), 0.045 + 0.16 * abs(swing))
    unit = [[-half, -1, half, 0], [-shoulders, -1, shoulders, -0.71], [-0.064, -1, 0.064, -0.85]]
    return np.array(unit) * height_px + np.tile(foot_xy, 2)


def draw_figure(
    picture: Image, look: Look, foot_xy: Floats, height_px: float, swing: float, facing: float
) -> None:
    """Facing is the way that the figure looks across the picture, from -1 (left) to 1 (right)."""

    def at(x: float, up: float) -> tuple[int, int]:
        px, py = (foot_xy + np.array([x, -up]) * height_px) * 2**SUBPIXEL_BITS
        return round(px), round(py)

    def limb(start: tuple[int, int], end: tuple[int, int], girth: float, colour: Floats) -> None:
        thickness = max(1, round(girth * height_px))
        cv2.line(picture, start, end, colour.tolist(), thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def oval(centre: tuple[int, int], half_width: float, half_height: float, colour: Floats) -> None:
        axes = (
            np.rint(np.array([half_width, half_height]) * height_px * 2**SUBPIXEL_BITS).astype(int).tolist()
        )
        cv2.ellipse(picture, centre, axes, 0, 0, 360, colour.tolist(), -1, cv2.LINE_AA, SUBPIXEL_BITS)

    shoulder = 0.125 * look.build
    for side in (-1, 1):
        stride = side * (0.16 * swing + 0.04 * (1 - abs(swing)))
        knee = at(stride * 0.6 + side * 0.02 + facing * 0.015, 0.27)
        shade = 1 + 0.12 * side
        limb(at(side * 0.045, 0.5), knee, 0.088, look.trousers * shade)
        limb(knee, at(stride, 0.05), 0.068, look.trousers * shade)
        oval(at(stride, 0.022), 0.045, 0.022, look.trousers * 0.4)
    for side in (-1, 1):
        limb(at(side * shoulder * 0.4, 0.77), at(side * shoulder * 0.35, 0.53), 0.125, look.coat)
    for side in (-1, 1):
        hand = at(side * (shoulder + 0.05 * abs(swing)), 0.49 + 0.03 * side * swing)
        limb(at(side * shoulder * 0.9, 0.79), hand, 0.058, look.coat * (0.85 + 0.08 * side))
        oval(hand, 0.022, 0.028, look.skin)
    limb(at(0, 0.87), at(0, 0.83), 0.045, look.skin * 0.85)
    oval(at(0, 0.93), 0.064, 0.07, look.hair)
    oval(at(0.016 * facing, 0.903), 0.046, 0.053, look.skin)
