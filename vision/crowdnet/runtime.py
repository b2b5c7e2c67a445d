"""Runs a CrowdNet model through ONNX Runtime, so that analysis never imports torch."""

import hashlib
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision.arrays import Floats, Image, Size
from vision.crowdnet.layout import GRAPH_FILE, SIZE_STEP
from vision.errors import BadInput

STARTER_FOLDER = Path(__file__).parent.parent / "starter"
# Smaller pictures are enlarged, since far people in them are a cell or two tall. Larger ones are reduced.
MIN_PIXELS, MAX_PIXELS = 704 * 576, 1280 * 720


def working_size(size: Size, pixel_ratio: float = 1.0) -> Size:
    """The size at which the network sees a frame: square pixels, within a range of areas."""
    width, height = size
    area = min(max(width * height, MIN_PIXELS), MAX_PIXELS)
    aspect = width * pixel_ratio / height
    columns, rows = (max(1, round((area * side) ** 0.5 / SIZE_STEP)) for side in (aspect, 1 / aspect))
    return columns * SIZE_STEP, rows * SIZE_STEP


class CrowdModel:
    """One thread runs one picture; several threads may call at once."""

    def __init__(self, name: str, folder: Path) -> None:
        graph = (folder / GRAPH_FILE).read_bytes()
        self.name = name
        self.version = hashlib.sha256(graph).hexdigest()[:12]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def maps(self, bgr: Image) -> Floats:
        """The raw maps of a picture at its working size."""
        pixels = cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA)[None]
        return np.asarray(self._session.run(None, {"pixels": pixels})[0][0])


@cache
def load_model(name: str = "starter") -> CrowdModel:
    if name != "starter":
        raise BadInput(f"There is no model named {name!r}. The models are: starter.")
    return CrowdModel(name, STARTER_FOLDER)
