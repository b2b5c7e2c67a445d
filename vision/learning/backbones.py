"""Others' ImageNet networks: from the hub by name, or from a file."""

from collections.abc import Sequence
from pathlib import Path

import timm
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from vision.errors import BadInput

MEAN_RGB, STD_RGB = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet


class Normalise(nn.Module):
    """From BGR pixels of 0 to 255 to the spread that ImageNet weights expect, still in BGR order."""

    mean: Tensor
    std: Tensor

    def __init__(self, mean_rgb: Sequence[float] = MEAN_RGB, std_rgb: Sequence[float] = STD_RGB) -> None:
        super().__init__()
        for name, rgb in (("mean", mean_rgb), ("std", std_rgb)):
            self.register_buffer(name, 255 * torch.tensor(rgb[::-1]).view(1, 3, 1, 1), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels - self.mean) / self.std


class FromBgr(Normalise):
    """The same, in RGB order."""

    def forward(self, pixels: Tensor) -> Tensor:
        return super().forward(pixels).flip(1)


def pretrained(name: str, file: Path | None = None) -> nn.Module:
    # timm would also take a folder or any hub repository as a name.
    if name not in timm.list_pretrained() and not timm.is_model_pretrained(name):
        raise BadInput(f"timm has no pretrained network named {name!r}. One that it has is resnet18.a1_in1k.")
    if file:
        return with_weights(timm.create_model(name), file, name)
    try:
        return timm.create_model(name, pretrained=True)
    except (OSError, RuntimeError) as error:
        raise BadInput(
            f"The weights of {name} could not be downloaded ({type(error).__name__}). "
            "Give its model.safetensors as the weights file."
        ) from error


def with_weights(network: nn.Module, file: Path, name: str) -> nn.Module:
    try:
        network.load_state_dict(load_file(file))
    except (SafetensorError, RuntimeError):
        raise BadInput(f"The weights file is not a safetensors file of the weights of {name}.") from None
    return network
