"""The high-frequency paper's adaptive fusion: count the sure detections, mask them, regress on the rest."""

from pathlib import Path

import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import BODY, PARTS, Boxes
from vision.counting.density import grid_of
from vision.counting.seeing import MIN_SCORE, PeopleModel, Seen, with_count
from vision.errors import BadInput
from vision.kinds.facts import read_facts
from vision.kinds.table import loader_of
from vision.regression.regressor import NO_MASK, Features, Regressor, read_fit, unmasked

DETECTOR, COUNTER = "detector", "counter"  # the folders of its two parts


class DensityFeatures(Features):
    """What a density model counts outside the masks."""

    def __init__(self, model: PeopleModel) -> None:
        self.model = model

    def __call__(self, working_bgr: Image, masked_xyxy: Floats = NO_MASK) -> Floats:
        density = self.model.see(working_bgr, (working_bgr.shape[1], working_bgr.shape[0])).density
        return np.array([(density * unmasked(masked_xyxy, grid_of(density))).sum()])


class WithHidden(Features):
    """Adds what the masks take away, and their number: a detected person often hides another."""

    def __init__(self, features: Features) -> None:
        self.features, self.kernelled = features, features.kernelled

    def __call__(self, working_bgr: Image, masked_xyxy: Floats = NO_MASK) -> Floats:
        left = self.features(working_bgr, masked_xyxy)
        return np.r_[left, self.features(working_bgr) - left, len(masked_xyxy)]


def features_of(counter: PeopleModel, hidden: bool) -> Features:
    features = counter.features if isinstance(counter, Regressor) else DensityFeatures(counter)
    return WithHidden(features) if hidden else features


def sure_boxes(detector: PeopleModel, boxes: Boxes, threshold: float, size: Size) -> Floats:
    """In shares of the picture. They are of the largest part that the detector knows."""
    part = min(map(PARTS.index, detector.parts), default=BODY)
    return boxes.of(part, threshold).xyxy / np.tile(size, 2)


class Fusion:
    def __init__(self, folder: Path) -> None:
        facts = read_facts(folder)
        self.detector, counter = (loader_of(facts[part])(folder / part) for part in (DETECTOR, COUNTER))
        self.threshold, self.parts = float(facts["threshold"]), self.detector.parts
        if not 0 < self.threshold <= 1:
            raise BadInput("Its threshold is out of range.")
        self.rest = Regressor(features_of(counter, bool(facts["hidden"])), read_fit(folder))

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        density, boxes, _ = self.detector.see(working_bgr, size, min(min_score, self.threshold))
        sure = sure_boxes(self.detector, boxes, self.threshold, size)
        count = max(len(sure) + self.rest.count(working_bgr, sure), 0)
        return with_count(count, density, boxes[boxes.score >= min_score], size)
