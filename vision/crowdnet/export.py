"""Writes a trained network as a model folder: weights to train on from, and an ONNX graph to analyse with."""

import warnings
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from vision.crowdnet.layout import GRAPH_FILE, WEIGHTS_FILE
from vision.crowdnet.network import CrowdNet


def save_model(network: CrowdNet, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: tensor.contiguous() for name, tensor in network.state_dict().items()}, folder / WEIGHTS_FILE
    )
    with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, 3, 64, 64),),
            folder / GRAPH_FILE,
            input_names=["pixels"],
            output_names=["maps"],
            dynamic_axes={"pixels": {2: "height", 3: "width"}, "maps": {2: "rows", 3: "columns"}},
            dynamo=False,
        )


def load_network(folder: Path) -> CrowdNet:
    network = CrowdNet()
    network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    return network.eval()
