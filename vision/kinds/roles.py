"""What a model can be used for, and what it learns from."""

from enum import StrEnum


class Role(StrEnum):
    """Each role has one active model, which a camera may override."""

    COUNTER = "counter"
    DETECTOR = "detector"
    FLOW = "flow"
    FIGHTS = "fights"
    CAPTIONER = "captioner"


class Material(StrEnum):
    PEOPLE = "people"  # frames with boxes and head points
    CLIPS = "clips"
    TRAJECTORIES = "trajectories"
    CAPTIONS = "captions"
