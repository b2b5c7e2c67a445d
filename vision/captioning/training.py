"""From frames with captions to a captioner's folder."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.captioning import encoder
from vision.captioning.batches import Batches, Example, as_arrays, examples_of, scene_of
from vision.captioning.features import feature_files
from vision.captioning.kind import CaptionerParameters
from vision.captioning.mentions import learn_mentions
from vision.captioning.network import Inputs, Network, Sizes
from vision.captioning.weights import load_weights, save_weights
from vision.captioning.words import END, vocabulary_of, words_of
from vision.kinds.facts import read_facts, write_facts
from vision.kinds.training import Training
from vision.learning.backbones import pretrained
from vision.learning.trainer import Batch, Forward, Lesson, Trainer, collate
from vision.starter.models import FOLDER

ENCODING_SHARE = 0.4
VALIDATED_CAPTIONS, VALIDATION_BATCH = 5000, 250


def train(training: Training, parameters: CaptionerParameters) -> None:
    torch.manual_seed(training.seed)
    parent = training.models.get("start")
    inherited = read_facts(parent.folder) if parent else {}
    side_px = _place_encoder(training, parameters)
    items, files = [*training.train, *training.validation], []
    for file in feature_files(items, training.out / encoder.FILE, side_px, training.cache):
        files.append(file)
        training.progress(ENCODING_SHARE * len(files) / len(items))

    captions = (words_of(caption) for item in training.train for caption in item.label["captions"])
    vocabulary = vocabulary_of(captions, parameters.min_count, inherited.get("vocabulary", ()))
    kinds = sorted({scene_of(item).incident for item in training.train})
    incidents = list(dict.fromkeys(["", *inherited.get("incidents", ()), *kinds]))
    split = len(training.train)
    examples = list(examples_of(training.train, files[:split], vocabulary, incidents, told=True))
    validation = list(examples_of(training.validation, files[split:], vocabulary, incidents, told=False))
    training.log(f"{len(examples):,} captions, with a vocabulary of {len(vocabulary):,} words.")

    shape = inherited.get("shape") or {
        "features": np.load(files[0]).shape[1],
        "embedding": parameters.embedding,
        "hidden": parameters.hidden,
        "lstms": 2 if parameters.decoder == "double" else 1,
    }
    network = Network(Sizes(len(vocabulary), len(incidents), **shape), parameters.dropout)
    earlier = load_weights(parent.folder) if parent else {}
    for name, own in network.state_dict().items() if parent else ():
        own[: len(earlier[name])] = torch.from_numpy(earlier[name])  # New words and kinds come after the old.
    batches = Batches(examples, parameters.batch, training.seed)
    words_a_batch = sum(len(example.words) for example in examples) / batches.an_epoch
    lesson = Lesson(
        network,
        batches,
        # By the usual number of words, or the words of short captions would count for more.
        lambda logits, batch: {"cross-entropy": _summed_loss(logits, batch) / words_a_batch},
        lambda forward: _validate(forward, validation),
        parameters.epochs * batches.an_epoch,
        parameters.learning_rate,
        feed=inputs_of,
    )
    rest = replace(training, progress=lambda share: training.progress(ENCODING_SHARE + share))
    weights = Trainer(lesson, rest).run(share=0.99 - ENCODING_SHARE)
    torch.manual_seed(training.seed)
    weights |= learn_mentions(examples, weights["words.weight"], earlier)
    save_weights({name: values.numpy() for name, values in weights.items()}, training.out)
    write_facts(training.out, side_px=side_px, shape=shape, incidents=incidents, vocabulary=vocabulary)


def _place_encoder(training: Training, parameters: CaptionerParameters) -> int:
    """Every captioner's folder holds its encoder, so analysis never needs the hub. Gives its input's side."""
    file = training.out / encoder.FILE
    if parameters.encoder:
        from vision.captioning.exporting import export_encoder

        export_encoder(
            pretrained(parameters.encoder, training.files.get("weights")), parameters.side_px, file
        )
        return parameters.side_px
    source = training.models["start"].folder if "start" in training.models else FOLDER / "captions"
    shutil.copyfile(source / encoder.FILE, file)
    return int(read_facts(source)["side_px"])


def inputs_of(batch: Batch) -> Inputs:
    previous = functional.pad(batch["words"][:, :-1].clamp(min=END), (1, 0), value=END)
    return Inputs(batch["features"], batch["scene"], previous)


def _summed_loss(logits: Tensor, batch: Batch) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, 1), batch["words"].flatten(), reduction="sum")


def _validate(forward: Forward, examples: Sequence[Example]) -> dict[str, float]:
    if not examples:
        return {}
    chosen = sorted(examples[:: -(-len(examples) // VALIDATED_CAPTIONS)], key=lambda one: len(one.words))
    total = 0.0
    for start in range(0, len(chosen), VALIDATION_BATCH):
        batch = collate(as_arrays(chosen[start : start + VALIDATION_BATCH]))
        total += float(_summed_loss(forward(inputs_of(batch)), batch))
    return {"validation cross-entropy": total / len(chosen) / fmean(len(one.words) for one in chosen)}
