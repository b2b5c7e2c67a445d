"""Trains the detector of one part, in rounds, with a checkpoint after each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.optimize import minimize

from vision.acf.boosting import boost
from vision.acf.detector import ASPECTS, Detector
from vision.acf.examples import Example, clear_boxes, known_boxes, working_people
from vision.acf.forest import Forest
from vision.acf.parameters import AcfParameters
from vision.acf.runtime import file_of, top_scale
from vision.acf.windows import Window
from vision.arrays import Floats, Image, Mask
from vision.boxes import sizes
from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.training import Training
from vision.labels import PARTS, WORDS
from vision.metrics.detection import area_under, match, precision_recall

ROUNDS = 4
MAX_COPIES = 6
RIDGE = 100.0  # as the variance of noise on each feature
CALIBRATION_FRAMES = 150
PLOT_EVERY = 16


def train_detectors(training: Training, parameters: AcfParameters, parts: Sequence[int]) -> None:
    windows = [_window(training.train, part, parameters.smallest_px(part)) for part in parts]
    for number, window in enumerate(windows):

        def progress(share: float, done: int = number) -> None:
            training.progress((done + share) / len(windows))

        if not (finished := file_of(training.work, window.part)).exists():
            detector = _Trainer(training, parameters, window, top_scale(windows), progress).run()
            _save(detector.arrays(), finished)
        file_of(training.out, window.part).write_bytes(finished.read_bytes())


def _window(items: Sequence[Item], part: int, smallest_px: float) -> Window:
    width, height = sizes(np.vstack([known_boxes(working_people(item), part) for item in items])).T
    return Window(part, float(np.clip(np.median(width / height), *ASPECTS)), smallest_px)


def _save(arrays: dict[str, Floats], file: Path) -> None:
    save_file(
        {name: np.ascontiguousarray(array) for name, array in arrays.items()}, file.with_suffix(".part")
    )
    file.with_suffix(".part").replace(file)


@dataclass
class _Trainer:
    training: Training
    parameters: AcfParameters
    window: Window
    top_scale: float
    progress: Callable[[float], None]

    def run(self) -> Detector:
        name = PARTS[self.window.part]
        checkpoint = self.training.work / f"{name}-rounds.safetensors"
        state = load_file(checkpoint) if checkpoint.exists() else {"rounds": np.zeros(1, int)}
        train, validation = self._teaching(self.training.train), self._teaching(self.training.validation)
        if not self._has_boxes(validation):
            # Frames that the trees learned from would make them look surer than they are.
            train, validation = _with_ends_held_back(train)
        trees = [max(self.parameters.trees >> 2 * left, 4) for left in reversed(range(ROUNDS))]
        for number in range(int(state["rounds"][0]), ROUNDS):
            rng = np.random.default_rng([self.training.seed, self.window.part, number])
            frames = [train[index] for index in rng.permutation(len(train))]
            start = number / (ROUNDS + 1)
            if number:
                state["negatives"] = self._mine(frames, state, rng, start)
            else:
                state |= self._gather(frames, rng)
            self.training.log(
                f"{name}, round {number + 1} of {ROUNDS}: {trees[number]} trees on "
                f"{len(state['positives']):,} positives and {len(state['negatives']):,} negatives"
            )

            def report(tree: int, log_loss: float, number: int = number, start: float = start) -> None:
                if tree % PLOT_EVERY == 0 or tree == trees[number]:
                    self.progress(start + 0.15 + 0.05 * tree / trees[number])
                    step = sum(trees) * self.window.part + sum(trees[:number]) + tree
                    self.training.plot(step, {f"{name} loss (log10)": log_loss})

            depth = self.parameters.depth
            forest = boost(state["positives"], state["negatives"], trees[number], depth, rng, report)
            state |= {"rounds": np.array([number + 1]), **forest._asdict()}
            _save(state, checkpoint)
        return self._calibrated(
            Detector(self.window, _forest(state), state["refinement"], np.zeros(2)),
            validation if self._has_boxes(validation) else train,
        )

    def _has_boxes(self, items: Sequence[Item]) -> bool:
        return any(len(known_boxes(working_people(item), self.window.part)) for item in items)

    def _teaching(self, items: Sequence[Item]) -> list[Item]:
        """Frames that have this part boxed, or that have nobody in them."""
        name = PARTS[self.window.part]
        people = (item.label["labels"]["people"] for item in items)
        return [
            item
            for item, rows in zip(items, people, strict=True)
            if not rows or any(row[name] for row in rows)
        ]

    def _examples(
        self, items: Sequence[Item], start: float, span: float, vary: np.random.Generator | None = None
    ) -> Iterator[Example]:
        for number, item in enumerate(items):
            self.progress(start + span * number / len(items))
            yield Example(item, self.window, self.top_scale, vary)

    def _gather(self, frames: Sequence[Item], rng: np.random.Generator) -> dict[str, Floats]:
        """The first round's windows, and the box refinement, which needs no trees."""
        wanted = self.parameters.positives // 2  # each is mirrored too
        counts = np.array([len(clear_boxes(working_people(item), self.window)) for item in frames])
        frames = frames[: int(np.searchsorted(counts.cumsum(), wanted)) + 1]
        copies = int(np.clip(round(wanted / max(counts.sum(), 1)), 1, MAX_COPIES))
        positives, negatives, near = [], [], []
        for example in self._examples(frames, 0, 0.15, rng):
            positives.append(example.positives(rng, copies))
            near.append(example.near_misses(rng, copies + 1))
            negatives.append(example.negatives(rng, None, ceil(self.parameters.negatives / len(frames))))
        found, background = np.vstack(positives)[:wanted], np.vstack(negatives)
        what = WORDS[PARTS[self.window.part]]
        if not len(found):
            raise BadInput(
                f"No {what} is near {self.window.smallest_px:g} px tall or more, the smallest that is looked "
                "for. Lower that parameter, or label larger people."
            )
        if not len(background):
            raise BadInput(
                "The frames have no background to learn from: all of each is ignored or may be a person. "
                f"Give everyone a {what}, or add frames with nobody in them."
            )
        features, shifts = map(np.vstack, zip(*near, strict=True))
        return {
            "positives": np.vstack([found, self.window.mirrored(found)]),
            "negatives": background,
            "refinement": _ridge(
                np.vstack([features, self.window.mirrored(features)]),
                np.vstack([shifts, shifts * [-1, 1, 1, 1]]),
            ),
        }

    def _mine(
        self, frames: Sequence[Item], state: dict[str, Floats], rng: np.random.Generator, start: float
    ) -> Image:
        frames, wanted = frames[: self.parameters.frames], self.parameters.negatives
        forest, most = _forest(state), ceil(wanted / len(frames))
        found = [example.negatives(rng, forest, most) for example in self._examples(frames, start, 0.15, rng)]
        return np.vstack([*found, state["negatives"]])

    def _calibrated(self, detector: Detector, frames: Sequence[Item]) -> Detector:
        frames, matched = frames[:: ceil(len(frames) / CALIBRATION_FRAMES)], []
        for example in self._examples(frames, ROUNDS / (ROUNDS + 1), 1 / (ROUNDS + 1)):
            found = detector.raw(example.pyramid)
            matched.append(match(found, example.true_xyxy, example.unknown(found.xyxy)))
        scores, hits, _ = zip(*matched, strict=True)
        self.training.log(
            f"{PARTS[self.window.part]}: AP50 is {area_under(*precision_recall(matched)):.3f} "
            f"on the {len(frames):,} frames that its scores are calibrated on"
        )
        return replace(detector, calibration=_platt(np.concatenate(scores), np.concatenate(hits)))


def _with_ends_held_back(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    kept, held = [], []
    for _, group in groupby(items, lambda item: item.dataset):
        rows = list(group)
        cut = len(rows) - len(rows) // 10
        kept += rows[:cut]
        held += rows[cut:]
    return kept, held


def _forest(state: dict[str, Floats]) -> Forest:
    return Forest(*(state[name] for name in Forest._fields))


def _ridge(features: Image, targets: Floats) -> Floats:
    mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = features - mean
    gram = (centred.T @ centred).astype(float) + (len(features) + 5000) * RIDGE * np.eye(len(mean))
    weights = np.linalg.solve(gram, centred.T @ (targets - targets.mean(axis=0)).astype(np.float32))
    return np.vstack([weights, targets.mean(axis=0) - mean @ weights]).astype(np.float32)


def _platt(scores: Floats, right: Mask) -> Floats:
    """Platt's fit. A wrong box at a score of 0 is assumed, so that there is a fit where none was wrong."""
    scores, right = np.r_[scores, 0], np.r_[right, False]
    targets = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))
    unit = max(float(scores.std()), 1.0)

    def loss(line: Floats) -> float:
        odds = line[0] * scores / unit + line[1]
        return float(np.mean(np.logaddexp(0, odds) - targets * odds))

    return np.array(minimize(loss, [1.0, 0.0], bounds=[(0.1, 50), (-50, 50)]).x / [unit, 1])
