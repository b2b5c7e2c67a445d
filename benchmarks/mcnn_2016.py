"""Times the network of Zhang et al. (2016), in eager torch: python -m benchmarks.mcnn_2016 VIDEO.

It prints the seconds spent in the forward passes alone. The weights are random, which takes no less time.
"""

import sys
import time

import torch
from torch import nn

from vision.pipeline.sampling import samples
from vision.video import Video

COLUMNS = ((9, 7, (16, 32, 16, 8)), (7, 5, (20, 40, 20, 10)), (5, 3, (24, 48, 24, 12)))


def _column(first_kernel: int, kernel: int, widths: tuple[int, ...]) -> nn.Sequential:
    column = nn.Sequential()
    for depth, (before, after) in enumerate(zip((1, *widths), widths, strict=False)):
        side = kernel if depth else first_kernel
        column.extend([nn.Conv2d(before, after, side, padding=side // 2), nn.ReLU(inplace=True)])
        if depth < 2:
            column.append(nn.MaxPool2d(2))
    return column


@torch.inference_mode()
def forward_seconds(video: Video) -> float:
    columns = [_column(*column) for column in COLUMNS]
    join = nn.Conv2d(sum(widths[-1] for *_, widths in COLUMNS), 1, 1)
    seconds = 0.0
    for trail in samples(video.frames(), 0):
        grey = torch.from_numpy(trail[-1].grey())[None, None].float()
        started = time.perf_counter()
        join(torch.cat([column(grey) for column in columns], dim=1))
        seconds += time.perf_counter() - started
    return seconds


if __name__ == "__main__":
    print(forward_seconds(Video(sys.argv[1])))
