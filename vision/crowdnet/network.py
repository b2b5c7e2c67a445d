import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.crowdnet.layout import CHANNELS, DENSITY, SCORES

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
WIDTH = 96
IMAGENET_MEAN_BGR = (103.53, 116.28, 123.675)
IMAGENET_STD_BGR = (57.375, 57.12, 58.395)


def _lateral(channels: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(channels, WIDTH, 1, bias=False), nn.BatchNorm2d(WIDTH))


def _block() -> nn.Sequential:
    depthwise = nn.Conv2d(WIDTH, WIDTH, 5, padding=2, groups=WIDTH, bias=False)
    return nn.Sequential(depthwise, *_lateral(WIDTH), nn.ReLU())


class _Normalise(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(IMAGENET_MEAN_BGR).view(1, 3, 1, 1), persistent=False)
        self.register_buffer("std", torch.tensor(IMAGENET_STD_BGR).view(1, 3, 1, 1), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels - self.mean) / self.std


class CrowdNet(nn.Module):
    """BGR pixels from 0 to 255 in; the raw maps of `layout` out, at an eighth of the size."""

    def __init__(self, imagenet: bool = False) -> None:
        super().__init__()
        backbone = timm.create_model(BACKBONE, pretrained=imagenet)
        first, *stages = backbone.get_submodule("blocks").children()
        stem = backbone.get_submodule("conv_stem")
        with torch.no_grad():
            weight = stem.get_parameter("weight")
            weight.copy_(weight.flip(1))  # ImageNet weights expect RGB
        self.normalise = _Normalise()
        self.stem = nn.Sequential(stem, backbone.get_submodule("bn1"), first)
        self.stages = nn.ModuleList(stages[:3])
        self.laterals = nn.ModuleList(_lateral(channels) for channels in (64, 96, 128))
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
