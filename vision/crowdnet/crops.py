"""Random training crops, worsened in the ways that real cameras worsen a picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from torch.utils.data import Dataset

from vision.arrays import Floats, Image
from vision.boxes import BODY
from vision.crowdnet.clutter import add_clutter
from vision.crowdnet.targets import build_targets
from vision.people import People, likely_parts

PADDING_BGR = (114, 114, 114)


@dataclass(frozen=True)
class Example:
    load: Callable[[], Image]
    people: People

    @cached_property
    def likely(self) -> People:
        return replace(self.people, parts_xyxy=likely_parts(self.people))


@dataclass(frozen=True)
class Source:
    """Examples of one kind, their share of the crops, and the range by which they are enlarged."""

    name: str
    examples: Sequence[Example]
    share: float
    scales: tuple[float, float] = (0.6, 1.4)
    clutter: Sequence[Image] = ()  # pictures with nobody in them, pieces of which are pasted on its crops


def _cut(
    image: Image, people: People, scale: float, side: int, rng: np.random.Generator
) -> tuple[Image, Floats, Floats]:
    size = np.array(image.shape[1::-1])
    stretch = np.exp(rng.uniform(-0.1, 0.1) * np.array([1, -1]))
    window = np.minimum(np.rint(side / (scale * stretch)), size).astype(int)
    centre = rng.uniform(0, size)
    if len(people) and rng.random() < 0.3:
        centre = rng.choice(people.heads_xy) + rng.uniform([-0.4, -0.1], [0.4, 0.4]) * window
    corner = np.clip(np.rint(centre - window / 2), 0, size - window).astype(int)
    (x, y), (width, height) = corner, window
    shown = np.clip(np.rint(window * scale * stretch), 1, side).astype(int)
    method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
    crop = np.full((side, side, 3), PADDING_BGR, np.uint8)
    crop[: shown[1], : shown[0]] = cv2.resize(
        image[y : y + height, x : x + width], shown, interpolation=method
    )
    scale_xy = shown / window
    shift_xy = -corner * scale_xy
    if rng.random() < 0.5:
        return cv2.flip(crop, 1), scale_xy * [-1, 1], shift_xy * [-1, 1] + [side, 0]
    return crop, scale_xy, shift_xy


def _worsen(crop: Image, rng: np.random.Generator, coarsest: float) -> Image:
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.25))
    levels = levels * rng.uniform(0.7, 1.2) * rng.uniform(0.92, 1.08, 3) + rng.uniform(-0.05, 0.08)
    crop = cv2.LUT(crop, np.clip(levels * 255, 0, 255).astype(np.uint8)[:, None])
    if rng.random() < 0.2:
        crop = cv2.transform(crop, rng.permutation(np.eye(3)))  # so that no colour means "person"
    if rng.random() < 0.15:
        crop = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.3:
        shrink = rng.uniform(coarsest, 1)
        small = cv2.resize(crop, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        if rng.random() < 0.3:
            noise = rng.standard_normal(small.shape, np.float32) * rng.uniform(2, 8)
            small = np.clip(small + noise, 0, 255).astype(np.uint8)
        _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))])
        crop = cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), crop.shape[1::-1])
    return crop


class Crops(Dataset[dict[str, Floats]]):
    """Crop number N depends on the seed and N alone, so a resumed run sees what it would have seen."""

    def __init__(self, sources: Sequence[Source], side_px: int, seed: int) -> None:
        self.sources, self.side_px, self.seed = sources, side_px, seed
        self.bounds = np.cumsum([source.share for source in sources])

    def __getitem__(self, index: int) -> dict[str, Floats]:
        rng = np.random.default_rng([self.seed, index])
        # Golden-ratio steps give every batch nearly the same mix, which steadies batch normalisation.
        turn = index * (5**0.5 - 1) / 2 % 1
        source = self.sources[int(np.searchsorted(self.bounds, turn * self.bounds[-1]))]
        example = source.examples[int(rng.integers(len(source.examples)))]
        scale = float(np.exp(rng.uniform(*np.log(source.scales))))
        crop, scale_xy, shift_xy = _cut(example.load(), example.people, scale, self.side_px, rng)
        people, likely = example.people.moved(scale_xy, shift_xy), example.likely.moved(scale_xy, shift_xy)
        if source.clutter:
            bodies = np.nan_to_num(people.parts_xyxy[:, BODY])
            taken = np.vstack([bodies, likely.parts_xyxy[:, BODY]])
            add_clutter(crop, taken, source.clutter, rng)
        targets = build_targets(people, likely.parts_xyxy, (self.side_px, self.side_px))
        return {"pixels": _worsen(crop, rng, coarsest=float(np.clip(0.5 / scale, 0.35, 0.8))), **targets}


def typical_pictures(sources: Sequence[Source], count: int = 40) -> list[Image]:
    crops = Crops(sources, side_px=384, seed=0)
    return [crops[index]["pixels"] for index in range(count)]
