"""Turns an ImageNet network into an int8 graph that embeds pictures of frame differences."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from vision.arrays import Floats
from vision.errors import BadInput
from vision.fights.patches import CLOSE_SIZE
from vision.learning.backbones import pretrained
from vision.learning.exporting import export_graph

CONTRAST = 2.2  # ImageNet's pixels reach about this many standard deviations
CALIBRATION_PICTURES = 24


class _Embedder(nn.Module):
    def __init__(self, backbone: nn.Module) -> None:
        super().__init__()
        self.backbone = backbone

    def forward(self, differences: Tensor) -> Tensor:
        maps = self.backbone.forward_features(differences)  # type: ignore[operator]
        return nn.functional.adaptive_avg_pool2d(maps, 1)


def export_embedder(name: str, weights: Path | None, file: Path) -> None:
    backbone = pretrained(name, weights).eval()
    _take_grey(backbone, name)
    with tempfile.TemporaryDirectory() as work:
        floats = Path(work, "float.onnx")
        export_graph(
            _Embedder(backbone), torch.zeros(1, 4, *CLOSE_SIZE), floats, ("differences", "embedding")
        )
        quantization.quant_pre_process(floats, floats, skip_symbolic_shape=True)
        quantization.quantize_static(
            floats,
            file,
            _Calibration(),
            per_channel=True,
            reduce_range=True,  # full weights would overflow on processors without VNNI
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True},
        )


@torch.no_grad()
def _take_grey(backbone: nn.Module, name: str) -> None:
    """Gives the first layer four channels, on which int8 is the fastest. It reads the first alone."""
    try:
        convolutional = (
            backbone.forward_features(torch.zeros(1, 3, *CLOSE_SIZE)).shape[1] == backbone.num_features
        )  # type: ignore[operator]
    except (AssertionError, RuntimeError):
        convolutional = False
    if not convolutional:
        raise BadInput(f"{name} does not take pictures of any size. Choose a convolutional network.")
    first = next(layer for layer in backbone.modules() if isinstance(layer, nn.Conv2d))
    grey = CONTRAST * first.weight.sum(1, keepdim=True)
    first.weight, first.in_channels = nn.Parameter(nn.functional.pad(grey, (0, 0, 0, 0, 0, 3))), 4


class _Calibration(quantization.CalibrationDataReader):
    """Made-up pictures set the layers' ranges, so that one graph serves every fold and every run."""

    def __init__(self) -> None:
        self.feeds = ({"differences": np.tile(picture, (1, 4, 1, 1))} for picture in _moving_shapes())

    def get_next(self) -> dict[str, Floats] | None:
        return next(self.feeds, None)


def _moving_shapes() -> Iterator[Floats]:
    random = np.random.default_rng(0)
    for _ in range(CALIBRATION_PICTURES):
        ends = np.zeros((2, *CLOSE_SIZE), np.float32)
        size = random.uniform(5, 35)
        for _ in range(int(random.uniform(100, 900) / size)):
            middle, axes = random.uniform(0, CLOSE_SIZE[0], 2), random.uniform(0.2, 1.5, 2) * size
            angle, shade = random.uniform(0, 180), random.normal()
            for picture in ends:
                cv2.ellipse(
                    picture, (tuple(middle + random.normal(0, size / 6, 2)), tuple(axes), angle), [shade], -1
                )
        noisy = ends[1] - ends[0] + random.normal(0, 0.15, CLOSE_SIZE).astype(np.float32)
        yield np.tanh(cv2.GaussianBlur(noisy, (0, 0), random.uniform(0.5, 1.5)))
