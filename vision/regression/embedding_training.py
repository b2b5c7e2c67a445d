from pathlib import Path

import numpy as np
import torch
from torch import nn

from vision.arrays import Size
from vision.kinds.facts import write_facts
from vision.kinds.training import Training
from vision.learning.backbones import FromBgr, pretrained
from vision.learning.exporting import export_graph
from vision.regression import alexnet
from vision.regression.embedding import GRAPH_FILE, Embedding
from vision.regression.embedding_kind import ALEXNET, EmbeddingParameters
from vision.regression.fitting import Frames, fit_counts


def train(training: Training, parameters: EmbeddingParameters) -> None:
    file, done = training.files.get("weights"), 0.0
    if parameters.backbone != ALEXNET:
        network, size = _from_timm(parameters.backbone, file, parameters.width_px)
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


def _from_timm(name: str, file: Path | None, width_px: int) -> tuple[nn.Module, Size]:
    backbone = pretrained(name, file)
    backbone.reset_classifier(0)  # type: ignore[operator]
    settings = dict(backbone.pretrained_cfg)  # type: ignore[arg-type]
    size = (
        settings["input_size"][:0:-1] if settings.get("fixed_input_size") else (width_px, width_px * 3 // 4)
    )
    return nn.Sequential(FromBgr(settings["mean"], settings["std"]), backbone), size
