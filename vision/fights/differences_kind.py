from collections.abc import Sequence

from vision.fights.kind import BACKBONE, FightKind, NetworkParameters
from vision.fights.names import DIFFERENCES, SURROUNDINGS


class DifferencesKind(FightKind[NetworkParameters]):
    title = "Fights: frame differences"
    description = "SVMs on a small network's embedding of frame differences."
    parameters = NetworkParameters
    pretrained = (BACKBONE,)

    def stages(self, parameters: NetworkParameters) -> Sequence[Sequence[str]]:
        return [[DIFFERENCES, SURROUNDINGS]]


KIND = DifferencesKind()
