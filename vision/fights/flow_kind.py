from collections.abc import Sequence

from vision.fights.kind import FightKind, SvmParameters
from vision.fights.names import FLOW


class FlowKind(FightKind[SvmParameters]):
    title = "Fights: flow histograms"
    description = "An SVM on block histograms of optical flow."
    parameters = SvmParameters

    def stages(self, parameters: SvmParameters) -> Sequence[Sequence[str]]:
        return [[FLOW]]


KIND = FlowKind()
