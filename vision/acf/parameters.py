from typing import Literal

from pydantic import Field

from vision.kinds.kind import Parameters

HEAD_SHOULDER_HEADS = 1.9  # a head-shoulder box's height, in head boxes


class AcfParameters(Parameters, frozen=True):
    parts: Literal["labelled", "body", "head_shoulder", "head"] = "labelled"
    """The part to learn. “labelled” is each that has at least 10 boxes."""
    trees: int = Field(2048, ge=16, le=8192)
    """In the last of the four rounds. Each round before it has a quarter as many."""
    depth: int = Field(4, ge=1, le=5)
    """Of each tree. Deeper trees need more labels."""
    smallest_body_px: int = Field(50, ge=25, le=400)
    """The least height looked for, in a picture of about 704x576. Halving it takes four times as long."""
    smallest_head_px: int = Field(12, ge=8, le=200)
    """The same for heads, and so for head-shoulder boxes."""
    positives: int = Field(20_000, ge=100, le=100_000)
    """The most windows of a part to learn from, mirror images included."""
    negatives: int = Field(10_000, ge=100, le=50_000)
    """The most windows of background to add in each round."""
    frames: int = Field(500, ge=1, le=100_000)
    """The most frames to search for hard negatives in each round."""

    def smallest_px(self, part: int) -> float:
        return (self.smallest_body_px, self.smallest_head_px * HEAD_SHOULDER_HEADS, self.smallest_head_px)[
            part
        ]
