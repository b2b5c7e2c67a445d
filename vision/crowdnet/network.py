import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.crowdnet.layout import BACKBONES, CHANNELS, DENSITY, SCORES
from vision.learning.backbones import Normalise

WIDTH = 96


def _lateral(channels: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(channels, WIDTH, 1, bias=False), nn.BatchNorm2d(WIDTH))


def _block() -> nn.Sequential:
    depthwise = nn.Conv2d(WIDTH, WIDTH, 5, padding=2, groups=WIDTH, bias=False)
    return nn.Sequential(depthwise, *_lateral(WIDTH), nn.ReLU())


class CrowdNet(nn.Module):
    """BGR pixels from 0 to 255 in; the raw maps of `layout` out, at an eighth of the size."""

    def __init__(self, size: str = "fast", backbone: nn.Module | None = None) -> None:
        super().__init__()
        part = (backbone or timm.create_model(BACKBONES[size])).get_submodule
        if size == "fast":
            first, *stages = part("blocks").children()
            stem, widths = [part("conv_stem"), part("bn1"), first], (64, 96, 128)
        else:
            stem, widths = (
                [part(name) for name in ("conv1", "bn1", "act1", "maxpool", "layer1")],
                (128, 256, 512),
            )
            stages = [part(name) for name in ("layer2", "layer3", "layer4")]
        with torch.no_grad():
            weight = stem[0].get_parameter("weight")
            weight.copy_(weight.flip(1))  # ImageNet weights expect RGB
        self.size, self.normalise = size, Normalise()
        self.stem, self.stages = nn.Sequential(*stem), nn.ModuleList(stages[:3])
        self.laterals = nn.ModuleList(_lateral(channels) for channels in widths)
        self.merges = nn.ModuleList(_block() for _ in range(3))
        self.refine = _block()
        self.out = nn.Conv2d(WIDTH, CHANNELS, 1)
        with torch.no_grad():
            self.out.weight.mul_(0.1)
            bias = self.out.get_parameter("bias").zero_()
            bias[DENSITY], bias[SCORES] = -5.0, -4.0  # start by expecting few people

    def forward(self, pixels: Tensor) -> Tensor:
        x = self.stem(self.normalise(pixels))
        levels = []
        for stage, lateral in zip(self.stages, self.laterals, strict=True):
            x = stage(x)
            levels.append(lateral(x))
        x = self.merges[2](levels[2])
        for level in (1, 0):
            x = self.merges[level](levels[level] + functional.interpolate(x, scale_factor=2.0))
        x = x + self.refine(x)
        with torch.autocast(pixels.device.type, enabled=False):  # bf16 is too coarse for a log density
            return self.out(x.to(self.out.weight.dtype))
