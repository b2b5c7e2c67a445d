"""Made-up footage, in which textured shapes walk steadily or jerk about one spot."""

import cv2
import numpy as np

from vision.fights.patches import patches_in
from vision.fights.steps import step_between
from vision.kinds.items import Item
from vision.video import write_video

WIDTH, HEIGHT = 368, 276
STEP_S = 0.2
FIGHTERS = np.array([(-32, -24), (-12, -24), (8, -24)])


def texture(random, width, height):
    coarse = random.integers(30, 226, (height // 8 + 1, width // 8 + 1)).astype(np.uint8)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def scene(seed, count=10, walkers=2, fight_at=None, fight_from=0):
    """Grey pictures, five a second. `fight_at` is in shares of the picture."""
    random = np.random.default_rng(seed)
    floor = texture(random, WIDTH, HEIGHT) // 2 + 60
    starts, paces = random.uniform(0.1, 0.7, (walkers, 2)) * (WIDTH, HEIGHT), random.uniform(3, 7, walkers)
    coats = [texture(random, 24, 48) for _ in range(walkers + 3)]
    pictures = []
    for number in range(count):
        places = [(x + pace * number, y) for (x, y), pace in zip(starts, paces, strict=True)]
        if fight_at:
            sway = random.uniform(-9, 9, (3, 2)) * (number >= fight_from)
            places += list(np.multiply(fight_at, (WIDTH, HEIGHT)) + FIGHTERS + sway)
        picture = floor.copy()
        for (x, y), coat in zip(places, coats, strict=False):
            x = int(x) % (WIDTH - 24)
            picture[int(y) : int(y) + 48, x : x + 24] = coat
        pictures.append(picture)
    return pictures


def patches_of(pictures):
    return patches_in([step_between(*pictures[n : n + 2], STEP_S) for n in range(len(pictures) - 1)])


def filmed(path, pictures, rate=5):
    frames = [pictures[number * 5 // rate] for number in range(len(pictures) * rate // 5)]
    write_video(path, (cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) for picture in frames), rate)
    return path


def clip(folder, seed, fight):
    at = tuple(np.random.default_rng(seed).uniform(0.25, 0.75, 2)) if fight else None
    path = filmed(folder / f"{seed}.mp4", scene(seed, fight_at=at))
    return Item(seed, path.name, "Made up", path, {"fight": fight}, f"source {seed // 2}")
