from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from vision.counting.kind import PeopleKind
from vision.kinds.kind import ACTIVE, ModelChoice, Parameters, Preset
from vision.kinds.roles import Role
from vision.kinds.training import Training

COUNTERS = ("block-regression", "embedding-svr", "mcnn", "crowdnet")


class FusionParameters(Parameters, frozen=True):
    detector: Annotated[str, ModelChoice(Role.DETECTOR)] = Field(ACTIVE, min_length=1)
    """It counts those whom it is sure of. One that trained on these frames finds too many in them."""
    counter: Annotated[str, ModelChoice(Role.COUNTER, COUNTERS)] = Field(
        "", title="Regressor or density model"
    )
    """It is fitted again, to the people left when those are masked. With none, a block regression is made."""
    threshold: float = Field(0.0, ge=0, le=1)
    """The score from which a detection is sure. With 0, validation chooses."""
    hidden: bool = Field(True, title="Count those whom the masks hide")
    """Also give the regressor what the masks took away, since a detected person often hides another."""


class FusionKind(PeopleKind[FusionParameters]):
    title = "Adaptive fusion"
    description = (
        "A detector counts those whom it is sure of, and a regressor or density model counts the rest."
    )
    roles = (Role.COUNTER, Role.DETECTOR)
    per_camera = True
    parameters = FusionParameters
    presets: ClassVar[Mapping[str, Preset]] = {
        "paper": Preset("The regressor sees only what the masks leave.", {"hidden": False}),
    }

    def train(self, training: Training, parameters: FusionParameters) -> None:
        from vision.regression.fusion_training import train

        train(training, parameters.threshold, parameters.hidden)


KIND = FusionKind()
