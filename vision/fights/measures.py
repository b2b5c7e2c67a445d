"""The feature vectors of a patch, by name."""

from pathlib import Path

import numpy as np

from vision.arrays import Floats
from vision.fights.names import FLOW, GLANCE, OF_NETWORK, SURROUNDINGS, TRACKLETS
from vision.fights.patches import Patch
from vision.graphs import Graph

GRAPH_FILE = "differences.onnx"


class Measures:
    def __init__(self, folder: Path) -> None:
        file = folder / GRAPH_FILE
        self._graph = Graph(file) if file.exists() else None

    def __call__(self, name: str, patch: Patch) -> Floats:
        if name in OF_NETWORK:
            return self._embed(patch.differences(wide=name == SURROUNDINGS))
        found = patch.glance if name == GLANCE else {FLOW: patch.flow, TRACKLETS: patch.tracklets}[name]()
        return found.astype(np.float32)

    def _embed(self, pictures: Floats) -> Floats:
        assert self._graph
        channels = np.zeros((len(pictures), 1, 4, *pictures.shape[1:]), np.float32)
        channels[:, 0, 0] = pictures
        mean = np.mean([self._graph(differences=picture)[0].ravel() for picture in channels], axis=0)
        return np.sign(mean) * np.sqrt(np.abs(mean))
