from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from vision.counting.kind import PeopleKind
from vision.kinds.kind import ModelChoice, Parameters, Preset
from vision.kinds.roles import Role
from vision.kinds.training import Training


class McnnParameters(Parameters, frozen=True):
    start: Annotated[str, ModelChoice(Role.COUNTER, ("mcnn",))] = Field("", title="Start from")
    """An earlier MCNN. With none, it starts from random weights."""
    steps: int = Field(4000, ge=1, le=2_000_000)
    """How many batches it learns from."""
    batch: int = Field(8, ge=2, le=512)
    """Crops in a batch. Lower it if memory runs out."""
    crop_px: int = Field(128, ge=64, le=1024, multiple_of=32, title="Crop, in pixels")
    """The side of a crop, a multiple of 32."""
    scale: float = Field(0.5, ge=0.25, le=1, multiple_of=0.125)
    """Pictures are reduced to this, in eighths. The network sees 60 pixels at a time, so heads must fit."""
    learning_rate: float = Field(2e-3, gt=0, le=1)
    """Its peak. It falls to zero by a cosine."""
    count_weight: float = Field(1.0, ge=0, le=100)
    """The weight of an absolute error on the counts of squares. With 0, the loss is the paper's alone."""


class McnnKind(PeopleKind[McnnParameters]):
    title = "Improved MCNN"
    description = "The crowd-clustering paper's three columns: a density map and head points, but no boxes."
    roles = (Role.COUNTER,)
    parameters = McnnParameters
    presets: ClassVar[Mapping[str, Preset]] = {
        "dense": Preset("For hundreds of small heads.", {"scale": 0.625, "steps": 12_000}),
        "paper": Preset(
            "Full size and squared error alone, on a long schedule, for a GPU.",
            {"scale": 1.0, "count_weight": 0.0, "steps": 100_000, "batch": 16, "crop_px": 256},
        ),
    }

    def train(self, training: Training, parameters: McnnParameters) -> None:
        from vision.mcnn.training import train

        train(training, parameters)


KIND = McnnKind()
