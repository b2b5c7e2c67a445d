"""How alike two frames are, judged from a tiny grey copy of each.

A perceptual hash would call all frames of a fixed camera the same, since the background decides it. Here two
frames are near-duplicates only if no part of one differs from that part of the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow

GRID = (32, 24)
CELLS = GRID[0] * GRID[1]
CONTRAST, LEAST_CONTRAST = 50, 30  # Standard deviations; a flat picture's noise must not be blown up.
TOLERANCE = 10  # Compressing or resizing moves a cell by less than this, and a person of 30 px by more.
LEAF_SIZE = 48

Cells = NDArray[np.int8]


def signature_of(picture: Pillow.Image, box: tuple[float, float, float, float] | None = None) -> bytes:
    """One grey value for each cell of the grid."""
    return picture.convert("L").resize(GRID, Pillow.Resampling.BILINEAR, box, reducing_gap=8).tobytes()


def cells_of(signatures: Sequence[bytes | memoryview]) -> Cells:
    """A row for each signature, with brightness and contrast evened out."""
    cells = np.empty((len(signatures), CELLS), np.int8)
    for start in range(0, len(cells), 1000):
        grey = np.frombuffer(b"".join(signatures[start : start + 1000]), np.uint8).reshape(-1, CELLS)
        centred = grey - grey.mean(axis=1, keepdims=True, dtype=np.float32)
        gain = CONTRAST / np.maximum(centred.std(axis=1, keepdims=True), LEAST_CONTRAST)
        cells[start : start + 1000] = (centred * gain).round().clip(-127, 127)
    return cells


def differences(many: Cells, one: Cells) -> NDArray[np.int16]:
    """For each row, how much its most changed cell differs."""
    return np.abs(np.subtract(many, one, dtype=np.int16)).max(axis=1)


@dataclass(slots=True)
class _Node:
    rows: list[int]
    limit: int = LEAF_SIZE
    cell: int = 0
    cut: float = 0
    sides: "tuple[_Node, _Node] | None" = None


class Originals:
    """The rows of `cells` that repeat no earlier one, in a k-d tree. The first `known` are taken as such.

    A leaf is split when a search reaches it, so a few searches among many rows build little of the tree.
    """

    def __init__(self, cells: Cells, known: int = 0) -> None:
        self.cells = cells
        self.comparisons = 0
        self._root = _Node(list(range(known)))

    def match_or_add(self, row: int) -> int | None:
        """The original of which this row is a near-duplicate. If there is none, the row becomes one."""
        wanted = self.cells[row]
        values = wanted.tolist()
        home, near, waiting = None, [], [self._root]
        while waiting:
            node = waiting.pop()
            while sides := node.sides or (len(node.rows) > node.limit and self._split(node)):
                beyond = values[node.cell] - node.cut
                if abs(beyond) <= TOLERANCE:
                    waiting.append(sides[beyond <= 0])
                node = sides[beyond > 0]
            home = home or node
            near += node.rows
        self.comparisons += len(near)
        if near and (found := differences(self.cells[near], wanted)).min() <= TOLERANCE:
            return near[int(found.argmin())]
        assert home is not None
        home.rows.append(row)
        return None

    def _split(self, node: _Node) -> tuple[_Node, _Node] | None:
        """On the cell that varies most, which for a fixed camera is one that people walk through."""
        rows = np.array(node.rows)
        sample = self.cells[rows[:: max(len(rows) // 200, 1)]]
        node.cell = int(sample.var(axis=0, dtype=np.float32).argmax())
        node.cut = (int(sample[:, node.cell].min()) + int(sample[:, node.cell].max())) / 2
        above = self.cells[rows, node.cell] > node.cut
        if above.any():
            node.sides, node.rows = (_Node(rows[~above].tolist()), _Node(rows[above].tolist())), []
        else:
            node.limit = 2 * len(rows)
        return node.sides
