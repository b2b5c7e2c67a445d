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

    def views(self, name: str, patch: Patch) -> Floats:
        """To learn from: as it is, and for the network in a mirror too, with light and dark swapped."""
        if name not in OF_NETWORK:
            return self(name, patch)[None]
        pictures = patch.differences(wide=name == SURROUNDINGS)
        return np.array([self._embed(pictures), self._embed(-pictures[..., ::-1])])

    def _embed(self, pictures: Floats) -> Floats:
        assert self._graph
        mean = np.mean([self._graph(differences=one[None, None])[0].ravel() for one in pictures], axis=0)
        return np.sign(mean) * np.sqrt(np.abs(mean))
