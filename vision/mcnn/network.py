import torch
from torch import Tensor, nn

from vision.learning.backbones import Normalise

# Each column's kernels and widths. The paper gives no widths, so those are the 2016 network's.
COLUMNS = (((11, 9, 7), (16, 32, 16)), ((9, 7, 5), (20, 40, 20)), ((7, 5, 3), (24, 48, 24)))
STRIDE = 4
TARGET_SCALE = 100.0


class _Layer(nn.Module):
    """Batch normalisation only speeds up learning. With its statistics held, it is part of the weights."""

    def __init__(self, before: int, after: int, kernel: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(before, after, kernel, padding=kernel // 2, bias=False)
        self.norm = nn.BatchNorm2d(after, momentum=0.02)

    def forward(self, x: Tensor) -> Tensor:
        norm = self.norm
        if self.training:
            return norm.forward(self.conv(x))
        gain = norm.weight * (norm.get_buffer("running_var") + norm.eps).rsqrt()
        weight, bias = (
            self.conv.weight * gain.view(-1, 1, 1, 1),
            norm.bias - gain * norm.get_buffer("running_mean"),
        )
        return nn.functional.conv2d(x, weight, bias, padding=self.conv.padding)


def _column(kernels: tuple[int, ...], widths: tuple[int, ...]) -> nn.Sequential:
    first, second, third = map(_Layer, (3, *widths), widths, kernels)
    return nn.Sequential(
        first, nn.MaxPool2d(2), nn.ReLU(), second, nn.MaxPool2d(2), nn.ReLU(), third, nn.ReLU()
    )


class Mcnn(nn.Module):
    """BGR pixels from 0 to 255 in; TARGET_SCALE times the people in each cell out."""

    def __init__(self) -> None:
        super().__init__()
        self.normalise = Normalise()
        self.columns = nn.ModuleList(_column(*column) for column in COLUMNS)
        self.join = nn.Conv2d(sum(widths[-1] for _, widths in COLUMNS), 1, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        x = self.normalise(pixels)
        x = torch.cat([column(x) for column in self.columns], dim=1)
        with torch.autocast(pixels.device.type, enabled=False):
            # A plain linear output leaves noise on the empty floor, which sums to many people.
            return nn.functional.softplus(self.join(x.float()))
