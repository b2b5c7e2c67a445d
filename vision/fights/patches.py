"""One region over one window, and its features. Training and analysis both get them here."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.fights import histograms, tracklets
from vision.fights.histograms import Field
from vision.fights.regions import agitated, cut_out, widened
from vision.fights.sighting import Box
from vision.fights.steps import Step, dense_flow, shrunk, sound

VERSION = 1  # of the features; a model works only with those that it learned from
WINDOW_S = 1.6
SLACK_S = 0.1  # a sample comes a little after its time on the grid
MIN_STEPS = 3
FLOW_PX, FIELD_CELLS, COARSE_CELLS = 64, 32, 16
AROUND = (2.8, 2.0)  # a region's surroundings, in its widths and heights
CLOSE_SIZE, AROUND_SIZE = (128, 128), (224, 160)
PICTURES = 4  # of each size
FAINTEST = 16  # grey levels; fainter differences are not stretched, since they may be noise


class Patch:
    """Lengths are in sides of the region, so a fight far off is described as one near by is."""

    def __init__(self, steps: Sequence[Step], where: Box) -> None:
        self.steps, self.where, self.around = steps, where, widened(where, *AROUND)
        self._seconds = np.array([step.seconds for step in steps], np.float32)

    @cached_property
    def glance(self) -> Floats:
        """From the coarse flow that found the region, so it costs next to nothing."""
        return histograms.describe(self._coarse(self.where, COARSE_CELLS))

    def flow(self) -> Floats:
        field, mismatch, _ = self._fine
        return np.hstack([self.glance, histograms.describe(field), histograms.unexplained(field, mismatch)])

    def tracklets(self) -> Floats:
        field, _, last = self._fine
        around = self._coarse(self.around, FIELD_CELLS)
        wide = shrunk(cut_out(self.steps[-1].after, self.around), (FLOW_PX, FLOW_PX))
        found = tracklets.follow(last, field), tracklets.follow(wide, around)
        return np.hstack([tracklets.describe(each) for each in found])

    def differences(self, wide: bool) -> Floats:
        """Pictures of what changed, from -1 to 1, in the region or in its surroundings too."""
        box, size = (self.around, AROUND_SIZE) if wide else (self.where, CLOSE_SIZE)
        chosen = (np.arange(PICTURES) * 2 + wide) * len(self.steps) // (2 * PICTURES)
        ends = np.array([self._ends(self.steps[number], box, size) for number in chosen.tolist()], np.float32)
        changes = ends[:, 1] - ends[:, 0]
        usual = histograms.quantiles(np.abs(changes[:, ::4, ::4]), np.array(0.98)).item()
        return np.tanh(changes * (1.5 / max(usual, FAINTEST)))

    @staticmethod
    def _ends(step: Step, box: Box, size: Size) -> tuple[Image, Image]:
        return shrunk(cut_out(step.before, box), size), shrunk(cut_out(step.after, box), size)

    def _coarse(self, box: Box, cells: int) -> Field:
        height, width = cut_out(self.steps[0].change, box).shape
        flows = np.array([cv2.resize(cut_out(step.flow, box), (cells, cells)) for step in self.steps])
        change = np.array([cv2.resize(cut_out(step.change, box), (cells, cells)) for step in self.steps])
        return Field(flows[..., 0] / width + 1j * (flows[..., 1] / height), change, self._seconds)

    @cached_property
    def _fine(self) -> tuple[Field, Floats, Image]:
        """The region's own flow, the grey levels that it leaves unexplained, and its last picture."""
        ends = [self._ends(step, self.where, (FLOW_PX, FLOW_PX)) for step in self.steps]
        flows = np.array([dense_flow(after, before, stride=4) for before, after in ends])
        shifts = flows.view(np.complex64)[..., 0] / FLOW_PX
        followed = [
            (histograms.sampled(before, at), after)
            for (before, after), at in zip(ends, histograms.origins(shifts), strict=True)
        ]
        every = FLOW_PX // FIELD_CELLS
        change, mismatch = (
            np.array([cv2.blur(cv2.absdiff(*pair), (3, 3))[::every, ::every] for pair in each], np.float32)
            for each in (ends, followed)
        )
        return Field(shifts[:, ::every, ::every], change, self._seconds), mismatch, ends[-1][1]


def patches_in(window: Sequence[Step | None]) -> list[Patch]:
    steps = sound(window)
    return [Patch(steps, box) for box in agitated(steps)] if len(steps) >= MIN_STEPS else []
