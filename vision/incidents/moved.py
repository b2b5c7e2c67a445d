"""A camera that has been turned. A train or a crowd hides part of the view, but this changes all of it."""

import base64
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.incidents.faults import fault
from vision.incidents.incident import Sign
from vision.pipeline.picture import SKETCH_SIZE, correlation, structure

PATCHES = (4, 9, 6, 8)  # rows of patches and their height, then columns and their width
TEXTURED = 0.03
MATCHING = 0.5  # the correlation of a patch with its former self
STEADY, LOST = 0.6, 0.12  # shares of the textured patches that match
SLID = (0.45, 1.8)  # the correlation at another offset, and how many times that in place it is
LEARNED_AFTER_S = 3.0
MEMORY_S = 30.0
AWAY_S = (10.0, 35.0)  # of another view, until the alarm and until it is taken as the new one


@dataclass
class ViewWatch:
    view: str = ""  # the lasting sketch, as 16-bit numbers in base 64
    known_s: float = 0.0  # how long it has held
    latest: str = ""
    left_s: float | None = None
    settled_s: float = 0.0

    def step(self, t: float, sketch: Image) -> Sign | None:
        """Takes about one sketch a second, and none at other samples."""
        if sketch.size:
            self._compare(t, sketch.astype(np.float32))
        if self.left_s is None or self.settled_s < AWAY_S[0]:
            return None
        return fault("moved", self.left_s)

    def _compare(self, t: float, sketch: Floats) -> None:
        latest, self.latest = self.latest, _text(sketch)
        now, view = structure(sketch), _sketch(self.view or self.latest)
        known = structure(view)
        matching = _matching(known, now)
        if self.known_s >= LEARNED_AFTER_S and (matching < LOST or (matching < STEADY and _slid(known, now))):
            self.left_s = t if self.left_s is None else self.left_s
            # A camera that shakes or pans, or a train that passes, has not settled on another view.
            self.settled_s += _matching(structure(_sketch(latest)), now) >= STEADY
            if self.settled_s >= AWAY_S[1]:
                self.view, self.left_s, self.settled_s = self.latest, None, 0.0
            return
        self.left_s, self.settled_s = None, 0.0
        self.known_s = min(max(self.known_s + (1 if matching >= STEADY else -0.2), 0), MEMORY_S)
        self.view = _text(view + (sketch - view) / (self.known_s + 1))


def _matching(known: Floats, now: Floats) -> float:
    known, now = known.reshape(PATCHES), now.reshape(PATCHES)
    textured = (known * known).mean(axis=(1, 3)) > TEXTURED**2
    return float((correlation(known, now, (1, 3)) > MATCHING)[textured].sum() / max(textured.sum(), 1))


def _slid(known: Floats, now: Floats) -> bool:
    fits = cv2.matchTemplate(now, known[8:-8, 10:-10], cv2.TM_CCOEFF_NORMED)
    return bool(fits.max() > max(SLID[0], SLID[1] * fits[8, 10]))


def _text(sketch: Floats) -> str:
    return base64.b64encode((sketch * 256).round().astype("<u2").tobytes()).decode()


def _sketch(text: str) -> Floats:
    return np.frombuffer(base64.b64decode(text), "<u2").reshape(SKETCH_SIZE[::-1]).astype(np.float32) / 256
