from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar

from pydantic import Field

from vision.fights.kind import BACKBONE, FightKind, NetworkParameters
from vision.fights.names import FLOW, GLANCE, OF_NETWORK, TRACKLETS
from vision.kinds.items import Item
from vision.kinds.kind import ACTIVE, ModelChoice, Preset
from vision.kinds.roles import Role
from vision.kinds.training import Training


class FusionParameters(NetworkParameters, frozen=True):
    start_from: Annotated[str, ModelChoice(Role.FIGHTS)] = ""
    """A model to add these clips to. Its parts and its calibration are kept."""
    differences: bool = Field(default=True, title="Use frame differences")
    """Adds the network's score to those of flow and tracklets."""
    gate: bool = Field(default=True, title="Glance first")
    """A cheap SVM on coarse flow chooses where to look, and spares the rest where people only walk."""


class FusionKind(FightKind[FusionParameters]):
    title = "Fights: fusion"
    description = "Flow histograms, tracklets and frame differences, fused into one calibrated confidence."
    parameters = FusionParameters
    pretrained = (BACKBONE,)
    presets: ClassVar[Mapping[str, Preset]] = {
        "fine-tune": Preset("Adds your clips to the active model. A few are enough.", {"start_from": ACTIVE}),
        "paper": Preset(
            "The paper's two SVMs alone. It needs no download.", {"differences": False, "gate": False}
        ),
    }

    def stages(self, parameters: FusionParameters) -> Sequence[Sequence[str]]:
        wanted = (parameters.gate, True, parameters.differences)
        return [
            stage
            for stage, used in zip([[GLANCE], [FLOW, TRACKLETS], OF_NETWORK], wanted, strict=True)
            if used
        ]

    def check(self, train: Sequence[Item], parameters: FusionParameters) -> None:
        if not parameters.start_from:
            super().check(train, parameters)

    def train(self, training: Training, parameters: FusionParameters) -> None:
        from vision.fights.trainer import fine_tune

        if parent := training.models.get("start_from"):
            fine_tune(training, parent, parameters.cost)
        else:
            super().train(training, parameters)


KIND = FusionKind()
