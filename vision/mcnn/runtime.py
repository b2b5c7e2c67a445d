from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Image, Size
from vision.counting.seeing import CELL_PX, MIN_SCORE, NO_BOXES, Seen, with_count
from vision.errors import BadInput
from vision.graphs import Graph
from vision.kinds.facts import read_facts

GRAPH_FILE, WEIGHTS_FILE = "mcnn.onnx", "mcnn.safetensors"


class McnnModel:
    parts: tuple[str, ...] = ()

    def __init__(self, folder: Path) -> None:
        facts, self._graph = read_facts(folder), Graph(folder / GRAPH_FILE)
        self._scale, self._target_scale = float(facts["scale"]), float(facts["target_scale"])
        if not (0 < self._scale <= 1 and self._target_scale > 0):
            raise BadInput("Its scale is out of range.")

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        seen = cv2.resize(working_bgr, None, fx=self._scale, fy=self._scale, interpolation=cv2.INTER_AREA)
        cells = self._graph(pixels=seen.transpose(2, 0, 1)[None].astype(np.float32))[0][0, 0]
        grid = working_bgr.shape[1] // CELL_PX, working_bgr.shape[0] // CELL_PX
        density = cv2.resize(cells, grid, interpolation=cv2.INTER_AREA)
        return with_count(float(cells.sum()) / self._target_scale, density, NO_BOXES, size)
