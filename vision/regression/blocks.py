"""The high-frequency paper's 24 numbers: foreground and edges in 12 bands, weighted for perspective."""

from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file

from vision.arrays import Floats, Image
from vision.regression.regressor import NO_MASK, Features, Regressor, read_fit, unmasked

VIEWS_FILE = "views.safetensors"
SIZE = (320, 240)
BLOCKS = 12
EDGE_LEVELS = (60, 140)


def reduced(bgr: Image) -> Image:
    return cv2.resize(bgr, SIZE, interpolation=cv2.INTER_AREA)


class BlockFeatures(Features):
    """Each camera has its own background, weights and place in the vector, and is known by its background."""

    def __init__(self, backgrounds: Image, row_weights: Floats, threshold: Floats) -> None:
        self.backgrounds, self.row_weights, self.threshold = backgrounds, row_weights, threshold

    def __call__(self, working_bgr: Image, masked_xyxy: Floats = NO_MASK) -> Floats:
        bgr = reduced(working_bgr)
        # The median ratio is the change of light, since people cover less than half of most views.
        ratios = (self.backgrounds[:, ::8, ::8] + 1.0) / (bgr[::8, ::8] + 1.0)
        gains = np.median(ratios, axis=(1, 2, 3))
        view = int(np.abs(np.log(ratios / gains[:, None, None, None])).mean(axis=(1, 2, 3)).argmin())
        bgr = cv2.convertScaleAbs(bgr, alpha=gains[view])
        blue, green, red = cv2.split(cv2.absdiff(bgr, self.backgrounds[view]))
        moving = (np.maximum(np.maximum(blue, green), red) > self.threshold[0]).astype(np.uint8)
        foreground = cv2.medianBlur(moving, 3)
        edges = cv2.Canny(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), *EDGE_LEVELS)
        edges = cv2.bitwise_and(edges, cv2.dilate(foreground, np.ones((3, 3), np.uint8)))
        kept, weights = unmasked(masked_xyxy, SIZE), self.row_weights[view]
        # A person's area falls with the square of their distance, and their outline with the distance.
        rows = np.stack(
            [(foreground & kept).mean(axis=1) * weights, (edges & kept).mean(axis=1) * weights**0.5]
        )
        features = np.zeros((len(self.backgrounds), 2 * BLOCKS + 1), np.float32)
        features[view] = [*rows.reshape(2 * BLOCKS, -1).mean(axis=1), 1]
        return features.ravel()[:-1]  # the 1 is a camera's own intercept, which the last does not need


def load(folder: Path) -> Regressor:
    return Regressor(BlockFeatures(**load_file(folder / VIEWS_FILE)), read_fit(folder))
