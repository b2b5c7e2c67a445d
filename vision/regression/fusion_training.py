from dataclasses import replace
from shutil import copytree, ignore_patterns

import numpy as np

from vision.arrays import Floats
from vision.boxes import centres, inside_any
from vision.counting.examples import Example
from vision.kinds.facts import write_facts
from vision.kinds.stored import Stored
from vision.kinds.training import Training
from vision.regression import blocks_training
from vision.regression.fitting import Frames, fit_counts
from vision.regression.fusion import COUNTER, DETECTOR, features_of, sure_boxes

THRESHOLDS = (0.5, 0.35, 0.7)  # the first is used where there is nothing to validate on


def train(training: Training, threshold: float, hidden: bool) -> None:
    parts = {DETECTOR: training.models[DETECTOR], COUNTER: training.models.get(COUNTER) or _blocks(training)}
    detector, features = parts[DETECTOR].load(), features_of(parts[COUNTER].load(), hidden)
    frames, thresholds = Frames.of(training), [threshold] if threshold else THRESHOLDS

    def describe(example: Example) -> list[Floats]:
        """For each threshold, the number of sure people, and then the features of what is left."""
        bgr, rows = example.picture(), []
        boxes = detector.see(bgr, example.size, min(thresholds)).boxes
        for level in thresholds:
            sure = sure_boxes(detector, boxes, level, example.size)
            watched = ~inside_any(centres(sure) * example.size, example.people.ignored_xyxy)
            rows.append(np.r_[watched.sum(), features(bgr, sure)])
        return rows

    fits = [
        fit_counts(rows[:, 1:], frames.counts - rows[:, 0], frames.train_count, features.kernelled)
        for rows in np.array(frames.each(describe, training.progress)).swapaxes(0, 1)
    ]
    for level, fitted in zip(thresholds, fits, strict=True):
        training.log(f"Threshold {level}. {fitted}")
    best = int(np.argmin([one.error for one in fits]))
    fits[best].fit.save(training.out)
    write_facts(
        training.out,
        threshold=thresholds[best],
        hidden=hidden,
        **{name: one.kind for name, one in parts.items()},
    )
    for name, stored in parts.items():
        copytree(stored.folder, training.out / name, ignore=ignore_patterns("*.md"))


def _blocks(training: Training) -> Stored:
    folder = training.work / "blocks"
    folder.mkdir(exist_ok=True)
    blocks_training.train(replace(training, out=folder, progress=lambda _: training.progress(0)), threshold=0)
    return Stored("", "block-regression", folder)
