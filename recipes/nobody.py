"""Pictures with nobody in them: the Flickr8k training photos of animals whose captions name no person."""

import re
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Image
from vision.images import read_image

ANIMAL = re.compile(r"\b(dog|puppy|bird)s?\b", re.IGNORECASE)
# Races, shows and leashes have people in view more often than their captions say.
PERSON = re.compile(
    r"\b(adult|arm|baby|boy|child|children|couple|crowd|family|female|girl|guy|hand|handler|human|kid|lady|"
    r"male|man|master|men|onlooker|owner|people|person|rider|somebody|someone|spectator|toddler|trainer|woman|"
    r"women|agility|competition|course|greyhound|lead|leash|race|racing|show|track)(e?s)?\b",
    re.IGNORECASE,
)
TILES, TILE_PX = 4, 224


def animal_photos(images: Path, splits: Path) -> list[Image]:
    captions: dict[str, str] = defaultdict(str)
    for line in (splits / "Flickr8k.token.txt").read_text("utf-8").splitlines():
        captions[line.partition("#")[0]] += line.partition("\t")[2] + " "
    names = (splits / "Flickr_8k.trainImages.txt").read_text("utf-8").split()
    chosen = (name for name in names if ANIMAL.search(captions[name]) and not PERSON.search(captions[name]))
    return [cv2.resize(read_image(images / name), (TILE_PX, TILE_PX)) for name in chosen]


def mosaics(photos: list[Image]) -> list[Image]:
    """The photos are smaller than a crop, so they are laid side by side."""
    rows = [np.hstack(photos[start : start + TILES]) for start in range(0, len(photos) - TILES + 1, TILES)]
    return [np.vstack(rows[start : start + TILES]) for start in range(0, len(rows) - TILES + 1, TILES)]
