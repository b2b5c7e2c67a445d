"""Writes a trained network as a model folder: weights to train on from, and an int8 graph to analyse with."""

import io
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, redirect_stdout
from copy import deepcopy
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnxruntime import quantization
from safetensors.torch import load_file, save
from torch import Tensor, nn

from vision.arrays import Floats, Image
from vision.crowdnet.layout import GRAPH_FILE, WEIGHTS_FILE
from vision.crowdnet.network import CrowdNet
from vision.kinds.facts import read_facts, write_facts
from vision.learning.exporting import export_graph

GREY = 114  # the pixel value that the graph takes as zero; it is close to ImageNet's mean in each colour
LAST_LAYER = "/out/Conv"
WEIGHT_LEVELS = 64  # on each side of zero; twice as many would overflow on processors without VNNI
KEPT_PERCENT = 99.99  # of a layer's values; making room for the rest would cost the others their precision


def save_model(network: CrowdNet, parts: list[str], folder: Path, typical_bgr: Iterable[Image]) -> None:
    """The typical pictures, of one size, set the range of each int8 layer. Take them from training data."""
    write_facts(folder, size=network.size, parts=parts)
    weights = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    (folder / WEIGHTS_FILE).write_bytes(save(weights))
    bgra = np.stack([cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA) for bgr in typical_bgr])
    centred = bgra.transpose(0, 3, 1, 2) - np.float32(GREY)
    network = _for_four_channels(network)
    _round_weights(network, torch.from_numpy(centred))
    with tempfile.TemporaryDirectory() as work:
        floats, integers = Path(work, "float.onnx"), Path(work, "int8.onnx")
        export_graph(network, torch.zeros(1, 4, 64, 64), floats, ("centred", "maps"))
        quantization.quant_pre_process(floats, floats, skip_symbolic_shape=True)
        with redirect_stdout(io.StringIO()):  # calibration prints its progress
            _quantise(floats, integers, centred)
        onnx.save(_with_pixel_input(onnx.load(integers)), folder / GRAPH_FILE)


def load_network(folder: Path) -> CrowdNet:
    network = CrowdNet(read_facts(folder)["size"])
    network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    return network.eval()


@torch.no_grad()
def _for_four_channels(network: CrowdNet) -> CrowdNet:
    """Folds the scaling of pixels into the first layer, which in int8 is five times as fast on BGRA."""
    network = deepcopy(network).eval()
    weight = network.stem[0].get_parameter("weight") / network.normalise.std
    first = nn.Conv2d(4, len(weight), weight.shape[-1], stride=2, padding=weight.shape[-1] // 2)
    first.weight.zero_()[:, :3] = weight
    first.get_parameter("bias").copy_((weight * (GREY - network.normalise.mean)).sum((1, 2, 3)))
    network.stem[0] = first
    network.add_module("normalise", nn.Identity())
    return network


@torch.no_grad()
def _round_weights(network: CrowdNet, centred: Tensor) -> None:
    """Rounds each layer as int8 will, and takes off its bias what the rounding adds on average."""

    def round_layer(conv: nn.Conv2d, inputs: tuple[Tensor]) -> None:
        step = conv.weight.abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-20) / WEIGHT_LEVELS
        before = conv.forward(*inputs).mean((0, 2, 3))
        conv.weight.copy_((conv.weight / step).round() * step)
        conv.bias = None
        conv.bias = nn.Parameter(before - conv.forward(*inputs).mean((0, 2, 3)))

    with ExitStack() as hooks:
        for layer in network.modules():
            if isinstance(layer, nn.Conv2d) and layer is not network.out:
                hooks.enter_context(layer.register_forward_pre_hook(round_layer))
        network(centred)


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, centred: Floats) -> None:
        self.feeds = ({"centred": picture[None]} for picture in centred)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self.feeds, None)


def _quantise(floats: Path, integers: Path, centred: Floats) -> None:
    as_pixels = {"scale": np.array(1, np.float32), "zero_point": np.array(GREY, np.uint8)}
    quantization.quantize_static(
        floats,
        integers,
        _Calibration(centred),
        calibrate_method=quantization.CalibrationMethod.Percentile,
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_exclude=[LAST_LAYER],  # 256 levels are too few for box sizes and a log density
        extra_options={"TensorQuantOverrides": {"centred": [as_pixels]}, "CalibPercentile": KEPT_PERCENT},
    )


def _with_pixel_input(model: onnx.ModelProto) -> onnx.ModelProto:
    """Quantising centred pixels only gives the pixels back, so the graph takes those as they are."""
    node = next(node for node in model.graph.node if "centred" in node.input)
    node.CopyFrom(onnx.helper.make_node("Transpose", ["pixels"], node.output, perm=[0, 3, 1, 2]))
    pixels = onnx.helper.make_tensor_value_info("pixels", onnx.TensorProto.UINT8, [1, "height", "width", 4])
    model.graph.input[0].CopyFrom(pixels)
    return model
