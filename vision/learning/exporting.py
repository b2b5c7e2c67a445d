import warnings
from collections.abc import Mapping
from pathlib import Path

import torch
from torch import nn


def export_graph(
    network: nn.Module, example: torch.Tensor, file: Path, names: tuple[str, str], any_size: bool = True
) -> None:
    """Writes the network as ONNX. The names are those of its one input and its one output."""
    sides: Mapping[str, Mapping[int, str]] = {
        names[0]: {2: "height", 3: "width"},
        names[1]: {2: "rows", 3: "columns"},
    }
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (example,),
            file,
            input_names=names[:1],
            output_names=names[1:],
            dynamic_axes=sides if any_size else None,
            dynamo=False,
        )
