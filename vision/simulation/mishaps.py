"""Things that happen to a camera, done to any picture. Each takes the seconds since it began."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.arrays import Floats, Image

Mishap = Callable[[Image, float], Image]


def _noisy(picture: Floats, t: float, grey_levels: float) -> Image:
    noise = np.random.default_rng(round(t * 1000)).standard_normal((*picture.shape[:2], 1), np.float32)
    return np.clip(picture + grey_levels * noise, 0, 255).astype(np.uint8)


def _written(picture: Image, text: str, at: tuple[float, float]) -> Image:
    height, width = picture.shape[:2]
    origin = round(at[0] * width), round(at[1] * height)
    return cv2.putText(
        picture.copy(), text, origin, cv2.FONT_HERSHEY_SIMPLEX, height / 600, (255, 255, 255), 2
    )


def _shifted(picture: Image, x: float, y: float) -> Image:
    height, width = picture.shape[:2]
    shift = np.array([[1, 0, x * width], [0, 1, y * height]])
    return cv2.warpAffine(picture, shift, (width, height), borderMode=cv2.BORDER_REFLECT)


def clocked(picture: Image, t: float) -> Image:
    return _written(picture, f"12:{int(t) // 60:02}:{int(t) % 60:02}", (0.03, 0.07))


def black(picture: Image, t: float) -> Image:
    return _noisy(np.full(picture.shape, 5, np.float32), t, 2)


def covered(picture: Image, t: float) -> Image:
    """By something that lets some light through."""
    patches = cv2.resize(picture, (3, 3), interpolation=cv2.INTER_AREA).astype(np.float32)
    return _noisy(0.5 * cv2.resize(patches, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC), t, 2)


def blue_screen(picture: Image, t: float) -> Image:
    return _written(np.full_like(picture, (200, 20, 0)), "NO SIGNAL", (0.38, 0.5))


def snow(picture: Image, t: float) -> Image:
    return _noisy(np.full(picture.shape, 128, np.float32), t, 60)


def turned(picture: Image, t: float) -> Image:
    return _shifted(picture, 0.12, 0.05)


def night(picture: Image, t: float) -> Image:
    return _noisy(0.12 * picture.astype(np.float32), t, 2)


def flickering(picture: Image, t: float) -> Image:
    return cv2.convertScaleAbs(picture, alpha=(0.45, 1, 1.4, 0.7)[int(t / 0.7) % 4])


def shaking(picture: Image, t: float) -> Image:
    return _shifted(picture, 0.03 * np.sin(11 * t), 0.025 * np.sin(17 * t))


def train(picture: Image, t: float) -> Image:
    """Carriages that pull in across the upper half of the picture, and stop after 8 s."""
    height, width = picture.shape[:2]
    front = round(3 * width * (1 - (1 - min(t / 8, 1)) ** 2))
    along = (front - np.arange(min(front, width))) % (width // 4) / (width // 4)
    result = picture.copy()
    result[: height // 2, : len(along)] = np.where(along[:, None] < 0.15, (40, 40, 190), (190, 185, 180))
    result[height // 8 : height // 3, : len(along)][:, (along > 0.3) & (along < 0.85)] = 35
    return result
