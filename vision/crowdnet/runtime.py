from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import PARTS
from vision.counting.fusion import fuse
from vision.counting.seeing import MIN_SCORE, Seen
from vision.crowdnet.decode import decode_boxes, decode_density
from vision.crowdnet.layout import GRAPH_FILE, SCORES
from vision.graphs import Graph
from vision.kinds.facts import read_facts


class CrowdModel:
    def __init__(self, folder: Path) -> None:
        self._graph = Graph(folder / GRAPH_FILE)
        self.parts = tuple(name for name in PARTS if name in read_facts(folder)["parts"])
        self._unlearned = [SCORES.start + part for part, name in enumerate(PARTS) if name not in self.parts]

    def maps(self, working_bgr: Image) -> Floats:
        return self._graph(pixels=cv2.cvtColor(working_bgr, cv2.COLOR_BGR2BGRA)[None])[0][0]

    def see(self, working_bgr: Image, size: Size, min_score: float = MIN_SCORE) -> Seen:
        maps = self.maps(working_bgr)
        maps[self._unlearned] = -np.inf
        density, boxes = decode_density(maps), decode_boxes(maps, size, min_score)
        return Seen(density, boxes, fuse(density, boxes, size))
