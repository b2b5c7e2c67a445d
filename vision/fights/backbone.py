"""Turns an ImageNet network into a graph that embeds pictures of frame differences."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from vision.errors import BadInput
from vision.fights.patches import CLOSE_SIZE
from vision.learning.backbones import pretrained
from vision.learning.exporting import export_graph

CONTRAST = 2.2  # ImageNet's pixels reach about this many standard deviations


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
    export_graph(_Embedder(backbone), torch.zeros(1, 1, *CLOSE_SIZE), file, ("differences", "embedding"))
    onnx.save(_halved(onnx.load(file)), file)


@torch.no_grad()
def _take_grey(backbone: nn.Module, name: str) -> None:
    try:
        maps = backbone.forward_features(torch.zeros(1, 3, *CLOSE_SIZE))  # type: ignore[operator]
    except (AssertionError, RuntimeError):
        maps = torch.zeros(0)
    if maps.ndim != 4 or maps.shape[1] != backbone.num_features:
        raise BadInput(f"{name} does not take pictures of any size. Choose a convolutional network.")
    first = next(layer for layer in backbone.modules() if isinstance(layer, nn.Conv2d))
    first.weight, first.in_channels = nn.Parameter(CONTRAST * first.weight.sum(1, keepdim=True)), 1


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores the kernels in 16 bits. Int8 runs twice as fast, but its rounding drowns part of the signal."""
    for kernel in model.graph.initializer:
        if len(kernel.dims) == 4 and kernel.data_type == onnx.TensorProto.FLOAT:
            name, half = kernel.name, f"{kernel.name}.half"
            kernel.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(kernel).astype(np.float16), half))
            model.graph.node.insert(0, helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT))
    return model
