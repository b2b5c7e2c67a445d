from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from vision.arrays import Size
from vision.errors import BadInput
from vision.kinds.facts import write_facts
from vision.kinds.training import Training
from vision.learning.backbones import FromBgr, pretrained
from vision.learning.exporting import export_graph
from vision.regression import alexnet
from vision.regression.embedding import GRAPH_FILE, Embedding
from vision.regression.embedding_kind import ALEXNET, EmbeddingParameters
from vision.regression.fitting import Frames, fit_counts

EARLY_STRIDE = 8
BANDS = 4


def train(training: Training, parameters: EmbeddingParameters) -> None:
    file, done = training.files.get("weights"), 0.0
    if parameters.backbone != ALEXNET:
        network, size = _from_timm(parameters, file)
    elif parameters.count_steps:
        done = 0.9
        network, size = alexnet.from_counts(training, parameters.count_steps, done), alexnet.SIZE
    else:
        network, size = alexnet.from_imagenet(file), alexnet.SIZE
    example = torch.zeros(1, 3, *size[::-1])
    export_graph(network, example, training.out / GRAPH_FILE, ("pixels", "embedding"), any_size=False)
    write_facts(training.out, backbone=parameters.backbone, size=size)

    frames, embed = Frames.of(training), Embedding(training.out)
    features = frames.each(
        lambda one: embed(one.picture()), lambda share: training.progress(done + (1 - done) * share)
    )
    fitted = fit_counts(np.array(features), frames.counts, frames.train_count, kernelled=True)
    training.log(f"{len(features[0]):,} values a frame. {fitted}")
    fitted.fit.save(training.out)


class _Bands(nn.Module):
    """The mean of one stage's feature map in each horizontal band, since people's size goes by the row."""

    def __init__(self, backbone: nn.Module, size: Size) -> None:
        super().__init__()
        self.backbone = backbone.eval()
        with torch.no_grad():
            strides = [size[0] / one.shape[3] for one in self._maps(torch.zeros(1, 3, *size[::-1]))]
        self.stage = int(np.abs(np.log(strides) - np.log(EARLY_STRIDE)).argmin())

    def _maps(self, x: Tensor) -> list[Tensor]:
        return list(self.backbone.forward_intermediates(x, intermediates_only=True))  # type: ignore[operator]

    def forward(self, x: Tensor) -> Tensor:
        bands = self._maps(x)[self.stage].chunk(BANDS, dim=2)
        return torch.cat([band.mean((2, 3)) for band in bands], dim=1)


def _from_timm(parameters: EmbeddingParameters, file: Path | None) -> tuple[nn.Module, Size]:
    backbone, width = pretrained(parameters.backbone, file), parameters.width_px
    settings = dict(backbone.pretrained_cfg)  # type: ignore[arg-type]
    size = settings["input_size"][:0:-1] if settings.get("fixed_input_size") else (width, width * 3 // 4)
    if parameters.layer == "last":
        backbone.reset_classifier(0)  # type: ignore[operator]
    elif hasattr(backbone, "forward_intermediates"):
        backbone = _Bands(backbone, size)
    else:
        raise BadInput(f"{parameters.backbone} does not give its early layers. Set the layer to last.")
    return nn.Sequential(FromBgr(settings["mean"], settings["std"]), backbone), size
