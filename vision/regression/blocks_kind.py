from typing import Annotated

from pydantic import Field

from vision.counting.kind import PeopleKind
from vision.kinds.kind import FileChoice, Parameters
from vision.kinds.roles import Role
from vision.kinds.training import Training


class BlockParameters(Parameters, frozen=True):
    threshold: int = Field(0, ge=0, le=200, title="Foreground threshold")
    """How many grey levels a pixel must differ from the background. With 0, validation chooses."""
    perspective: Annotated[str, FileChoice((".mat", ".csv", ".txt"))] = Field("", title="Perspective file")
    """A weight for each row, one a line from the top, or Mall's file. With none, body boxes give it."""


class BlockKind(PeopleKind[BlockParameters]):
    title = "Block regression"
    description = "Foreground and edges in 12 bands, into a linear model. It counts on its own cameras alone."
    roles = (Role.COUNTER,)
    per_camera = True
    parameters = BlockParameters

    def train(self, training: Training, parameters: BlockParameters) -> None:
        from vision.regression.blocks_training import train

        train(training, parameters.threshold)


KIND = BlockKind()
