"""AlexNet up to its last 4,096 values: with ImageNet's weights, or trained on the counts."""

from pathlib import Path
from statistics import fmean

import cv2
import numpy as np
import torch
import torchvision
from torch import nn

from vision.arrays import Floats
from vision.counting.examples import Example, examples_of, spread
from vision.errors import BadInput
from vision.kinds.training import Training
from vision.learning.backbones import FromBgr, with_weights
from vision.learning.crops import relight
from vision.learning.trainer import Forward, Lesson, Trainer, as_input

SIZE = (224, 224)
BATCH = 16
LEARNING_RATE = 1e-4
SHIFT_PX = 8
VALIDATED_FRAMES = 100


def _embedder(alexnet: nn.Module) -> nn.Sequential:
    alexnet.set_submodule("classifier.6", nn.Identity())
    return nn.Sequential(FromBgr(), alexnet)


def from_imagenet(file: Path | None) -> nn.Module:
    if file:
        return _embedder(with_weights(torchvision.models.alexnet(), file, "torchvision's AlexNet"))
    try:
        return _embedder(torchvision.models.alexnet(weights="DEFAULT", progress=False))
    except OSError as error:
        raise BadInput(
            "AlexNet's weights could not be downloaded. Give them as the weights file, "
            "or use the preset alexnet-from-counts, or a timm backbone."
        ) from error


def from_counts(training: Training, steps: int, share: float) -> nn.Module:
    """Trains it from random weights to give each frame's count."""
    torch.manual_seed(training.seed)
    examples = examples_of(training.train, scale=0.5)
    validation = examples_of(spread(training.validation, VALIDATED_FRAMES), scale=0.5)
    counts = np.array([one.people.counted.sum() for one in examples], np.float32)
    mean, unit = counts.mean(), counts.std() + 1
    network = nn.Sequential(_embedder(torchvision.models.alexnet(dropout=0.2)), nn.Linear(4096, 1))
    for layer in network[0].modules():
        if isinstance(
            layer, nn.Conv2d | nn.Linear
        ):  # with the default, the signal dies before the last layer
            nn.init.kaiming_normal_(layer.weight)

    def small(example: Example) -> Floats:
        return cv2.resize(example.picture(), SIZE, interpolation=cv2.INTER_AREA)

    def batch_at(step: int) -> list[dict[str, Floats]]:
        rng, batch = np.random.default_rng([training.seed, step]), []
        for chosen in rng.integers(len(examples), size=BATCH):
            move = np.column_stack([np.eye(2), rng.integers(-SHIFT_PX, SHIFT_PX + 1, 2)])
            pixels = cv2.warpAffine(small(examples[chosen]), move, SIZE, borderMode=cv2.BORDER_REPLICATE)
            batch.append({"pixels": relight(pixels, rng), "count": (counts[[chosen]] - mean) / unit})
        return batch

    def validate(forward: Forward) -> dict[str, float]:
        errors = [
            abs(float(forward(as_input(small(one)))) * unit + mean - one.people.counted.sum())
            for one in validation
        ]
        return {"validation count error": fmean(errors)} if errors else {}

    lesson = Lesson(
        network,
        batch_at,
        lambda output, batch: {"loss": nn.functional.smooth_l1_loss(output, batch["count"])},
        validate,
        steps,
        LEARNING_RATE,
    )
    network.load_state_dict(Trainer(lesson, training).run(share))
    return network[0].cpu()
