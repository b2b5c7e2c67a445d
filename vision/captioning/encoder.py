"""Turns a frame into the features that the decoder looks at."""

from pathlib import Path

import cv2

from vision.arrays import Floats, Image
from vision.graphs import Graph

FILE = "encoder.onnx"
GRID = 7  # cells a side


class Encoder:
    def __init__(self, file: Path, side_px: int) -> None:
        self._graph = Graph(file)
        self._size = (side_px, side_px)

    def __call__(self, image: Image) -> Floats:
        """One row for the whole frame, then one for each cell of the grid, from the top left."""
        return self._graph(bgr=cv2.resize(image, self._size, interpolation=cv2.INTER_AREA))[0]
