"""CrowdNet's training crops, mixed from several datasets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.arrays import Floats, Image
from vision.boxes import BODY
from vision.crowdnet.clutter import add_clutter
from vision.crowdnet.targets import build_targets
from vision.learning.crops import cut, log_uniform, worsen
from vision.people import People, likely_parts


@dataclass(frozen=True)
class Labelled:
    picture: Callable[[], Image]
    people: People

    @cached_property
    def likely(self) -> People:
        return replace(self.people, parts_xyxy=likely_parts(self.people))

    def whole(self) -> dict[str, Floats]:
        bgr = self.picture()
        return {"pixels": bgr, **build_targets(self.people, self.likely.parts_xyxy, bgr.shape[1::-1])}


@dataclass(frozen=True)
class Source:
    """Frames of one dataset, their share of the crops, and the range by which they are enlarged."""

    frames: Sequence[Labelled]
    share: float
    scales: tuple[float, float]


@dataclass(frozen=True)
class Crops:
    """Crop number N depends on the seed and N alone."""

    sources: Sequence[Source]
    side_px: int
    seed: int
    clutter: Sequence[Image] = ()  # pictures with nobody in them, pieces of which are pasted on the crops
    worsened_share: float = 1.0

    def __getitem__(self, index: int) -> dict[str, Floats]:
        rng = np.random.default_rng([self.seed, index])
        # Golden-ratio steps give every batch nearly the same mix, which steadies batch normalisation.
        turn, bounds = index * (5**0.5 - 1) / 2 % 1, np.cumsum([source.share for source in self.sources])
        source = self.sources[int(np.searchsorted(bounds, turn * bounds[-1]))]
        frame = source.frames[int(rng.integers(len(source.frames)))]
        scale = log_uniform(rng, *source.scales)
        crop, scale_xy, shift_xy = cut(frame.picture(), frame.people, scale, self.side_px, rng)
        people, likely = frame.people.moved(scale_xy, shift_xy), frame.likely.moved(scale_xy, shift_xy)
        if self.clutter:
            bodies = np.nan_to_num(people.parts_xyxy[:, BODY])
            add_clutter(crop, np.vstack([bodies, likely.parts_xyxy[:, BODY]]), self.clutter, rng)
        if rng.random() < self.worsened_share:
            crop = worsen(crop, rng, coarsest=float(np.clip(0.5 / scale, 0.35, 0.8)))
        return {"pixels": crop, **build_targets(people, likely.parts_xyxy, (self.side_px, self.side_px))}

    def batch(self, step: int, crops: int) -> list[dict[str, Floats]]:
        return [self[index] for index in range(step * crops, (step + 1) * crops)]
