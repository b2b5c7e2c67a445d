from collections.abc import Sequence

from vision.fights.kind import FightKind, SvmParameters
from vision.fights.names import TRACKLETS


class TrackletsKind(FightKind[SvmParameters]):
    title = "Fights: tracklets"
    description = "An SVM on the collectiveness, conflict, speed and stability of tracked points."
    parameters = SvmParameters

    def stages(self, parameters: SvmParameters) -> Sequence[Sequence[str]]:
        return [[TRACKLETS]]


KIND = TrackletsKind()
