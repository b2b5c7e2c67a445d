import torch
from torch import Tensor, nn

from vision.learning.backbones import Normalise

# Each column's kernels and widths. The paper gives no widths, so those are the 2016 network's.
COLUMNS = (((11, 9, 7), (16, 32, 16)), ((9, 7, 5), (20, 40, 20)), ((7, 5, 3), (24, 48, 24)))
STRIDE = 4
TARGET_SCALE = 100.0


def _column(kernels: tuple[int, ...], widths: tuple[int, ...]) -> nn.Sequential:
    column = nn.Sequential()
    for depth, (kernel, before, after) in enumerate(zip(kernels, (3, *widths), widths, strict=False)):
        # Batch normalisation only speeds up learning: export folds it into the convolution.
        column.extend(
            [nn.Conv2d(before, after, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(after)]
        )
        column.extend([nn.MaxPool2d(2), nn.ReLU()] if depth < 2 else [nn.ReLU()])
    return column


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
