"""CrowdNet's losses. Each is masked where its labels are unknown."""

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from vision.crowdnet.layout import DENSITY, SCORES, SHAPES, STRIDE, TYPICAL_SIZES_PX

PART_WEIGHTS = (1.0, 0.25, 0.4)


def density_loss(logits: Tensor, target: Tensor, known: Tensor) -> Tensor:
    predicted = functional.softplus(logits) + 1e-8
    poisson = (predicted - target + torch.xlogy(target, target) - target * predicted.log()) * known
    error = ((predicted - target) * known)[:, None]
    per_crop = poisson.sum((1, 2))
    for cells in (4, 12):
        sums = functional.avg_pool2d(error, cells, ceil_mode=True, divisor_override=1)
        per_crop = per_crop + 0.5 * sums.abs().sum((1, 2, 3))
    # Without this, one crop of a thousand heads would drown out a batch of ordinary scenes.
    weight = (1 + (target * known).sum((1, 2)) / 20).rsqrt()
    return (per_crop * weight).mean() / 8


def score_loss(logits: Tensor, target: Tensor, known: Tensor) -> Tensor:
    """Focal loss against soft targets, for each part."""
    focal = (logits.sigmoid() - target).square()
    loss = functional.binary_cross_entropy_with_logits(logits, target, reduction="none") * focal * known
    return 4 * loss.sum((0, 2, 3)) / target.sum((0, 2, 3)).clamp(min=50)


def box_loss(shapes: Tensor, target_xyxy: Tensor, weight: Tensor) -> Tensor:
    """GIoU on the cells around each centre, for each part."""
    crop, part, row, column = cells = weight.nonzero(as_tuple=True)
    shape = shapes.unflatten(1, (3, 4))[crop, part, :, row, column]
    centre = (torch.stack([column, row], dim=1) + 0.5 + shape[:, :2]) * STRIDE
    size = shape.new_tensor(TYPICAL_SIZES_PX)[part] * shape[:, 2:].clamp(max=4).exp()
    loss = generalized_box_iou_loss(torch.cat([centre - size / 2, centre + size / 2], 1), target_xyxy[cells])
    totals = shape.new_zeros(3).index_add(0, part, loss * weight[cells])
    return 2 * totals / weight.sum((0, 2, 3)).clamp(min=5)


def losses(output: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    parts = output.new_tensor(PART_WEIGHTS)
    return {
        "density loss": density_loss(output[:, DENSITY], batch["density"], batch["density_known"]),
        "score loss": parts @ score_loss(output[:, SCORES], batch["score"], batch["score_known"]),
        "box loss": parts @ box_loss(output[:, SHAPES], batch["box"], batch["box_weight"]),
    }
