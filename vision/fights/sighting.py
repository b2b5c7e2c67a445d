"""What a fight model says of one sample, and what it takes to raise an alarm."""

from typing import NamedTuple, TypeAlias

Box: TypeAlias = tuple[float, float, float, float]  # xyxy, in shares of the picture

THRESHOLDS = {"low": 0.85, "normal": 0.73, "high": 0.5}  # by the camera's sensitivity
HOLD_S = 0.75  # a confidence stands for 0.6 s, so this takes two windows in a row
WHOLE: Box = (0.0, 0.0, 1.0, 1.0)


class Sighting(NamedTuple):
    confidence: float
    where: Box


NOTHING = Sighting(0.0, WHOLE)
