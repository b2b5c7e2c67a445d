"""A trained fight model: SVMs in stages, each stage fusing all scores so far into a calibrated confidence."""

import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

from vision.errors import BadInput
from vision.fights.measures import Measures
from vision.fights.patches import VERSION, Patch
from vision.fights.sighting import NOTHING, Sighting
from vision.fights.svm import Svm
from vision.fights.watching import Watch
from vision.kinds.facts import read_facts


class Stage(NamedTuple):
    weights: Mapping[str, float]  # by measure
    bias: float
    floor: float  # under this confidence the later, dearer stages are spared

    def confidence(self, scores: Mapping[str, float]) -> float:
        odds = self.bias + sum(weight * scores[name] for name, weight in self.weights.items())
        return 0.5 + 0.5 * math.tanh(odds / 2)


class FightModel:
    def __init__(self, folder: Path) -> None:
        facts = read_facts(folder)
        if facts["features"] != VERSION:
            raise BadInput("This fight model was made by a later release. Update CrowdLens to use it.")
        self.stages = [Stage(**stage) for stage in facts["stages"]]
        names = dict.fromkeys(name for stage in self.stages for name in stage.weights)
        self.svms = {name: Svm.read(svm_file(folder, name)) for name in names}
        self._measures = Measures(folder)

    def watch(self, pool: Executor) -> Watch:
        return Watch(self.sight, pool)

    def sight(self, patches: Sequence[Patch]) -> Sighting:
        return next(sighting for sighting, settled in self.by_stage(patches) if settled)

    def by_stage(self, patches: Sequence[Patch]) -> Iterator[tuple[Sighting, bool]]:
        """What each stage makes of a window, and whether that is enough. The first chooses the patch."""
        if not patches:
            yield NOTHING, True
            return
        first = self.stages[0]
        tried = [(patch, self._scored(first, patch, {})) for patch in patches]
        patch, scores = max(tried, key=lambda pair: first.confidence(pair[1]))
        for stage in self.stages:
            scores = self._scored(stage, patch, scores)
            confidence = stage.confidence(scores)
            yield Sighting(confidence, patch.where), confidence < stage.floor or stage is self.stages[-1]

    def _scored(self, stage: Stage, patch: Patch, known: dict[str, float]) -> dict[str, float]:
        wanted = [name for name in stage.weights if name not in known]
        return known | {name: self.svms[name](self._measures(name, patch)) for name in wanted}


def svm_file(folder: Path, measure: str) -> Path:
    if not measure.isalpha():
        raise BadInput(f"A fight model has no part named {measure!r}.")
    return folder / f"{measure}.safetensors"


def load(folder: Path) -> FightModel:
    return FightModel(folder)
