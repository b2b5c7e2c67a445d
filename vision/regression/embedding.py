"""A network's embedding of the whole picture."""

from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.errors import BadInput
from vision.graphs import Graph
from vision.kinds.facts import read_facts
from vision.regression.regressor import NO_MASK, Features, Regressor, read_fit, unmasked

GRAPH_FILE = "embedding.onnx"
MAX_SIDE_PX = 1024
MASK_GREY = 114


class Embedding(Features):
    kernelled = True

    def __init__(self, folder: Path) -> None:
        width, height = map(int, read_facts(folder)["size"])
        if max(width, height) > MAX_SIDE_PX:
            raise BadInput(f"Its input is over the limit of {MAX_SIDE_PX} pixels a side.")
        self._size, self._graph = (width, height), Graph(folder / GRAPH_FILE)

    def __call__(self, working_bgr: Image, masked_xyxy: Floats = NO_MASK) -> Floats:
        bgr = cv2.resize(working_bgr, self._size, interpolation=cv2.INTER_AREA)
        bgr[unmasked(masked_xyxy, self._size) == 0] = MASK_GREY
        return self._graph(pixels=bgr.transpose(2, 0, 1)[None].astype(np.float32))[0].ravel()


def load(folder: Path) -> Regressor:
    return Regressor(Embedding(folder), read_fit(folder))
