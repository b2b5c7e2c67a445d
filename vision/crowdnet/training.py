"""From a snapshot's frames to a CrowdNet's folder."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
import torch
from torch import nn

from vision.boxes import PARTS
from vision.counting.examples import Example, examples_of, spread
from vision.counting.seeing import SIZE_STEP
from vision.crowdnet.crops import Crops, Labelled, Source
from vision.crowdnet.export import load_network, save_model
from vision.crowdnet.kind import CrowdNetParameters
from vision.crowdnet.layout import BACKBONES, DENSITY
from vision.crowdnet.losses import losses
from vision.crowdnet.mix import mix_of
from vision.crowdnet.network import CrowdNet
from vision.kinds.facts import read_facts
from vision.kinds.training import Training
from vision.learning.backbones import pretrained
from vision.learning.trainer import Forward, Lesson, Trainer, as_input, collate
from vision.people import with_derived_parts

VALIDATED_FRAMES = 90
CLUTTER_FRAMES = 100
TYPICAL_CROPS, TYPICAL_PX = 16, 384


def train(training: Training, parameters: CrowdNetParameters) -> None:
    torch.manual_seed(training.seed)
    if parent := training.models.get("start"):
        network, inherited = load_network(parent.folder), read_facts(parent.folder)["parts"]
    else:
        backbone = pretrained(BACKBONES[parameters.size], training.files.get("weights"))
        network, inherited = CrowdNet(parameters.size, backbone), []

    def labelled(example: Example, counted: bool = True) -> Labelled:
        people = with_derived_parts(example.people) if parameters.derive_parts else example.people
        return Labelled(example.picture, replace(people, everyone=counted))

    examples, zoom = examples_of(training.train), parameters.zoom
    mix = mix_of(training.train, training.files.get("mix"))
    sources = [
        Source(
            [labelled(examples[place], part.counted) for place in places],
            part.share,
            (part.enlarge / zoom, part.enlarge * zoom),
        )
        for part, places in mix
    ]
    from_the_start = [source for source, (part, _) in zip(sources, mix, strict=True) if not part.finish_only]
    empty = [one for one in examples if parameters.clutter and one.item.label["labels"]["nobody"]]
    # Small crops teach the fastest, but all of a small crop is near its edge, and a whole frame is not.
    early = Crops(from_the_start or sources, parameters.crop_px, training.seed, (), parameters.worsened_share)
    late = replace(
        early,
        sources=sources,
        side_px=round(1.5 * early.side_px / SIZE_STEP + 0.1) * SIZE_STEP,
        clutter=[one.picture() for one in spread(empty, CLUTTER_FRAMES)],
    )
    late_from = parameters.steps * (1 - parameters.finish_share)
    validation = [labelled(one) for one in examples_of(spread(training.validation, VALIDATED_FRAMES))]

    # The stem works at the highest resolution, so it costs the most to train, and edges are edges.
    network.stem.requires_grad_(False)
    held: list[nn.Module] = [network] if parent and parameters.keep_statistics else [network.stem]
    lesson = Lesson(
        network,
        lambda step: (
            early.batch(step, parameters.batch)
            if step < late_from
            else late.batch(step, max(parameters.batch // 2, 2))
        ),
        losses,
        lambda forward: _validate(forward, validation),
        parameters.steps,
        parameters.learning_rate,
        held,
        compiled=parameters.compiled,
    )
    trained = CrowdNet(network.size)
    trained.load_state_dict(Trainer(lesson, training).run())

    boxed = np.vstack([frame.people.parts_xyxy[..., 0] for source in sources for frame in source.frames])
    learned = ~np.isnan(boxed).all(axis=0)
    parts = [name for name, new in zip(PARTS, learned, strict=True) if new or name in inherited]
    typical = replace(early, side_px=TYPICAL_PX, worsened_share=1.0).batch(0, TYPICAL_CROPS)
    save_model(trained, parts, training.out, [crop["pixels"] for crop in typical])


def _validate(forward: Forward, frames: Sequence[Labelled]) -> dict[str, float]:
    totals, errors = [], []
    for frame in frames:
        batch = collate([frame.whole()])
        output = forward(as_input(batch["pixels"]))
        totals.append(float(sum(losses(output, batch).values())))
        error = (nn.functional.softplus(output[:, DENSITY]) - batch["density"]) * batch["density_known"]
        errors.append(abs(float(error.sum())))
    return {"validation loss": fmean(totals), "validation count error": fmean(errors)} if frames else {}
