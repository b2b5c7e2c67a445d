"""A trained acf model: a file for each part that it learned."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from vision.acf.channels import Pyramid
from vision.acf.detector import Detector
from vision.acf.windows import Window, scale_for
from vision.arrays import Image, Size
from vision.assistance.proposals import merge
from vision.boxes import BODY, PARTS, Boxes
from vision.counting.density import density_map
from vision.counting.fusion import NO_BODY, SURE_SCORE, Counted
from vision.counting.seeing import CELL_PX, MIN_SCORE, Seen
from vision.errors import BadInput


def file_of(folder: Path, part: int) -> Path:
    return folder / f"{PARTS[part]}.safetensors"


def top_scale(windows: Iterable[Window]) -> float:
    """The parts share one pyramid, which starts where the most demanding of them does."""
    return max(scale_for(window.part, window.smallest_px) for window in windows)


class AcfModel:
    def __init__(self, detectors: Sequence[Detector]) -> None:
        self._detectors = detectors
        self._top_scale = top_scale(detector.window for detector in detectors)
        self.parts = tuple(PARTS[detector.window.part] for detector in detectors)

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        pyramid = Pyramid(working_bgr, self._top_scale)
        found = [detector.detect(pyramid, min(min_score, MIN_SCORE)) for detector in self._detectors]
        boxes = Boxes(
            (np.vstack([one.xyxy for one in found]) * np.tile(size / pyramid.size, 2)).astype(np.float32),
            np.concatenate([one.score for one in found]),
            np.concatenate([one.part for one in found]),
        )
        boxes = boxes[np.argsort(-boxes.score, kind="stable")]
        heads = np.clip(merge(boxes).heads_xy, 0, size).astype(np.float32)
        boxes = boxes[boxes.score >= min_score]
        sure = np.flatnonzero((boxes.part == BODY) & (boxes.score >= SURE_SCORE))
        bodies = np.r_[sure, np.full(len(heads) - len(sure), NO_BODY)].astype(np.int32)
        columns, rows = (pyramid.size // CELL_PX).tolist()
        people = Counted(heads, np.ones(len(heads), np.float32), bodies)
        return Seen(density_map(heads, size, (columns, rows)), boxes, people)


def load(folder: Path) -> AcfModel:
    detectors = []
    for part in range(len(PARTS)):
        if (file := file_of(folder, part)).exists():
            try:
                detectors.append(Detector.from_arrays(part, load_file(file)))
            except KeyError as error:
                raise BadInput(f"The model's {file.name} is damaged: it has no array {error}.") from None
            except (SafetensorError, TypeError, ValueError) as error:
                raise BadInput(f"The model's {file.name} is damaged: {error}.") from None
    if not detectors:
        raise BadInput("The model has no detector file for any part.")
    return AcfModel(detectors)
