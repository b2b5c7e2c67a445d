from collections import defaultdict

import numpy as np
from safetensors.numpy import save_file

from vision.arrays import Floats
from vision.counting.examples import Example, spread
from vision.kinds.training import Training
from vision.regression import perspective
from vision.regression.blocks import SIZE, VIEWS_FILE, BlockFeatures, reduced
from vision.regression.fitting import Frames, fit_counts

BACKGROUND_FRAMES = 100
THRESHOLDS = (30, 20, 45)  # grey levels; the first is used where there is nothing to validate on


def train(training: Training, threshold: int) -> None:
    frames, cameras = Frames.of(training), defaultdict(list)
    for example in frames.examples[: frames.train_count]:
        cameras[example.item.camera or example.item.dataset].append(example)
    medians = [
        np.median([reduced(one.picture()) for one in spread(own, BACKGROUND_FRAMES)], axis=0)
        for own in cameras.values()
    ]
    views = {
        "backgrounds": np.array(medians, np.uint8),
        "row_weights": np.array([_row_weights(training, name, own) for name, own in cameras.items()]),
    }
    tried = [
        BlockFeatures(**views, threshold=np.array([level]))
        for level in ([threshold] if threshold else THRESHOLDS)
    ]

    def describe(example: Example) -> list[Floats]:
        bgr = reduced(example.picture())
        return [features(bgr) for features in tried]

    described = np.array(frames.each(describe, training.progress)).swapaxes(0, 1)
    fits = [
        fit_counts(features, frames.counts, frames.train_count, kernelled=False) for features in described
    ]
    best = int(np.argmin([one.error for one in fits]))
    training.log(f"Foreground threshold {tried[best].threshold[0]}. {fits[best]}")
    save_file(views | {"threshold": tried[best].threshold}, training.out / VIEWS_FILE)
    fits[best].fit.save(training.out)


def _row_weights(training: Training, camera: str, examples: list[Example]) -> Floats:
    if file := training.files.get("perspective"):
        return perspective.imported(file, SIZE[1])
    weights = perspective.fitted(examples, SIZE[1])
    if weights is None:
        training.log(
            f"{camera} has too few body boxes to fit a perspective, so each block finds its own weight."
        )
    return np.ones(SIZE[1]) if weights is None else weights
