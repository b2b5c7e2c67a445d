"""From labelled clips to a fight model's folder."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.errors import BadInput
from vision.fights import fitting
from vision.fights.examples import Examples, gather, keep
from vision.fights.measures import GRAPH_FILE
from vision.fights.names import OF_NETWORK
from vision.fights.patches import VERSION
from vision.fights.runtime import FightModel, Stage, svm_file
from vision.kinds.facts import write_facts
from vision.kinds.stored import Stored
from vision.kinds.training import Training
from vision.metrics.classes import area_under_roc

READING_SHARE = 0.9
FEWEST_MOVING = 2  # clips of each class


def train(training: Training, stages: Sequence[Sequence[str]], cost: float, backbone: str = "") -> None:
    """Validation clips are folded with the rest, since every clip is held out once for calibration."""
    names, items = [name for stage in stages for name in stage], [*training.train, *training.validation]
    if set(names) & set(OF_NETWORK):
        shutil.copyfile(_embedder(training, backbone), training.out / GRAPH_FILE)
    examples = _examples(training, names)
    for here, words in ((examples.fight, "a fight"), (~examples.fight, "no fight")):
        if (count := len(np.unique(examples.clip[here]))) < FEWEST_MOVING:
            raise BadInput(
                f"Something moves in {count} of the clips with {words}, and {FEWEST_MOVING} are needed."
                " Add clips that show people moving, at 2 frames a second or more."
            )
    folds, by_source = fitting.folds_of(examples, [item.group or item.name for item in items], training.seed)
    if not by_source:
        training.log(
            "The clips come from too few sources to hold whole ones out, so confidences may be too sure."
        )
    fitted = {name: fitting.fit(examples.features[name], examples, folds, cost) for name in names}
    calibrated = fitting.calibrate({name: one.unseen for name, one in fitted.items()}, examples, stages)
    fight = examples.fight[calibrated.rows]
    for name, (svm, unseen) in fitted.items():
        if any(name in stage.weights for stage in calibrated.stages):
            svm.save(svm_file(training.out, name))
        area = area_under_roc(fight, unseen[calibrated.rows])
        training.log(
            f"{name.capitalize()}: {len(svm.support):,} support vectors; AUC {area:.3f} on held-out windows."
        )
    training.log(f"Calibrated: AUC {area_under_roc(fight, calibrated.confidences):.3f} on held-out windows.")
    _write_stages(training.out, calibrated.stages)


def fine_tune(training: Training, parent: Stored, cost: float) -> None:
    """It keeps its parent's network and calibration, which a site's few clips could not measure anew."""
    model: FightModel = parent.load()
    if (parent.folder / GRAPH_FILE).exists():
        shutil.copyfile(parent.folder / GRAPH_FILE, training.out / GRAPH_FILE)
    examples = _examples(training, list(model.svms))
    if not len(examples.clip):
        raise BadInput("Nothing moves in these clips, so there is nothing to learn from them.")
    for name, svm in model.svms.items():
        fitting.go_on(svm, examples.features[name], examples, cost).save(svm_file(training.out, name))
    _write_stages(training.out, model.stages)


def _examples(training: Training, names: Sequence[str]) -> Examples:
    items = [*training.train, *training.validation]
    examples = gather(items, names, training, lambda share: training.progress(READING_SHARE * share))
    windows = [len(np.unique(examples.window[here])) for here in (examples.fight, ~examples.fight)]
    training.log(f"{len(items):,} clips gave {windows[0]:,} windows with a fight and {windows[1]:,} without.")
    return examples


def _embedder(training: Training, backbone: str) -> Path:
    weights = training.files.get("weights")
    key = hashlib.sha256(backbone.encode() + (weights.read_bytes() if weights else b"")).hexdigest()[:16]
    kept = training.cache / f"fights-{VERSION}-{key}.onnx"
    if not kept.exists():
        from vision.fights.backbone import export_embedder

        export_embedder(backbone, weights, training.work / GRAPH_FILE)
        keep(kept, (training.work / GRAPH_FILE).read_bytes())
    return kept


def _write_stages(folder: Path, stages: Sequence[Stage]) -> None:
    write_facts(folder, features=VERSION, stages=[stage._asdict() for stage in stages])
