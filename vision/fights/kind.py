"""What the kinds of fight model share."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field

from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.kind import FileChoice, Kind, Parameters
from vision.kinds.report import Report
from vision.kinds.roles import Material, Role
from vision.kinds.training import Training

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
FEWEST_CLIPS = 3  # of each class


class SvmParameters(Parameters, frozen=True, str_strip_whitespace=True):
    cost: float = Field(default=2.0, ge=0.01, le=1000, title="Cost of an error")
    """The SVM's C. A higher one follows the clips more closely."""


class NetworkParameters(SvmParameters, frozen=True):
    backbone: str = Field(default=BACKBONE, min_length=1, max_length=100)
    """The name of a pretrained convolutional network of timm. A larger one slows analysis."""
    weights: Annotated[str, FileChoice((".safetensors",))] = Field(default="", title="ImageNet weights file")
    """For a worker that cannot download them."""


P = TypeVar("P", bound=SvmParameters)


class FightKind(Kind[P]):
    material = Material.CLIPS
    roles = (Role.FIGHTS,)

    def stages(self, parameters: P) -> Sequence[Sequence[str]]:
        """The measures of each stage, the cheapest first."""
        raise NotImplementedError

    def check(self, train: Sequence[Item], parameters: P) -> None:
        fights = sum(bool(item.label["fight"]) for item in train)
        others = sum(not item.label["fight"] or bool(item.label.get("spans")) for item in train)
        if min(fights, others) < FEWEST_CLIPS:
            raise BadInput(
                f"A new model needs {FEWEST_CLIPS} training clips with a fight and {FEWEST_CLIPS} without,"
                f" and these have {fights:,} and {others:,}. Add clips, or fine-tune a fight-fusion model."
            )

    def train(self, training: Training, parameters: P) -> None:
        from vision.fights.trainer import train

        backbone = parameters.backbone if isinstance(parameters, NetworkParameters) else ""
        train(training, self.stages(parameters), parameters.cost, backbone)

    def evaluate(self, model: Any, items: Sequence[Item], progress: Callable[[float], None]) -> Report:
        from vision.fights.scoring import report

        return report(model, items, progress)
