"""Makes an encoder graph out of a timm network."""

import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.arrays import Floats
from vision.captioning.encoder import GRID
from vision.errors import BadInput


def _pooling(side: int) -> Floats:
    """Averages a square of cells into the grid. ONNX has no adaptive pooling, so it is a matrix."""
    along = np.eye(side, dtype=np.float32).repeat(GRID, 0).reshape(GRID, side, side).mean(1)
    return np.kron(along, along)


class _Features(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network
        self.mean = 255 * torch.tensor(network.pretrained_cfg["mean"]).view(3, 1, 1)
        self.spread = 255 * torch.tensor(network.pretrained_cfg["std"]).view(3, 1, 1)

    def forward(self, bgr: Tensor) -> Tensor:
        rgb = bgr.float().permute(2, 0, 1)[[2, 1, 0]][None]
        final, (grid,) = self.network.forward_intermediates(
            (rgb - self.mean) / self.spread, indices=1, norm=True
        )
        whole = final[:, 0] if getattr(self.network, "has_class_token", False) else grid.mean((2, 3))
        cells = torch.from_numpy(_pooling(int(grid.shape[-1]))) @ grid[0].flatten(1).T
        rows = torch.cat([whole, cells])
        return functional.layer_norm(rows, (int(rows.shape[1]),))


def export_encoder(network: Any, side_px: int, file: Path) -> None:
    try:
        if hasattr(network, "set_input_size"):
            network.set_input_size((side_px, side_px))
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                _Features(network).eval(),
                (torch.zeros(side_px, side_px, 3, dtype=torch.uint8),),
                file,
                input_names=["bgr"],
                output_names=["features"],
                opset_version=20,
                dynamo=False,
            )
    except (AssertionError, AttributeError, RuntimeError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise BadInput(f"This encoder gives no grid of features at {side_px} pixels: {cause}") from error
    graph = onnx.load(file)
    # Two thirds of a transformer's weights are in its MLPs, which bear rounding better than its attention.
    attention = [node.name for node in graph.graph.node if "/mlp/" not in node.name]
    graph = _rounded(graph, bits=4, block_size=32, nodes_to_exclude=attention)
    onnx.save(_rounded(graph, bits=8, block_size=128), file)


def _rounded(graph: onnx.ModelProto, **how: Any) -> onnx.ModelProto:
    logging.basicConfig()  # Otherwise the import below turns on every library's chatter.
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    quantiser = MatMulNBitsQuantizer(graph, is_symmetric=True, accuracy_level=4, **how)
    quantiser.process()
    rounded: onnx.ModelProto = quantiser.model.model
    return rounded
