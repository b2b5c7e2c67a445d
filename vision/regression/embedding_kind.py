from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from vision.counting.kind import PeopleKind
from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.kind import FileChoice, Parameters, Preset
from vision.kinds.roles import Role
from vision.kinds.training import Training

ALEXNET = "alexnet"
BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"


class EmbeddingParameters(Parameters, frozen=True, str_strip_whitespace=True):
    backbone: str = Field(BACKBONE, min_length=1, max_length=100)
    """alexnet, or the name of any pretrained network of timm."""
    layer: Literal["early", "last"] = "early"
    """Of a timm backbone. An early one still tells how many there are, and the last mostly what they are."""
    width_px: int = Field(640, ge=128, le=1024, multiple_of=32, title="Width, in pixels")
    """At which it sees a picture, unless the backbone has a size of its own, as AlexNet has."""
    weights: Annotated[str, FileChoice((".safetensors",))] = Field("", title="ImageNet weights file")
    """For a worker that cannot download them."""
    count_steps: int = Field(0, ge=0, le=1_000_000, title="Steps on the counts")
    """Where AlexNet's ImageNet weights cannot be had, train it on the counts for this many steps first."""


class EmbeddingKind(PeopleKind[EmbeddingParameters]):
    title = "Embedding and SVR"
    description = "A network's embedding of the picture, into an SVR. It counts on its own cameras alone."
    roles = (Role.COUNTER,)
    per_camera = True
    pretrained = (BACKBONE,)
    parameters = EmbeddingParameters
    presets: ClassVar[Mapping[str, Preset]] = {
        "paper": Preset("AlexNet's 4,096 values, with ImageNet weights.", {"backbone": ALEXNET}),
        "alexnet-from-counts": Preset(
            "AlexNet, trained on the counts first. It needs no download.",
            {"backbone": ALEXNET, "count_steps": 600},
        ),
    }

    def check(self, train: Sequence[Item], parameters: EmbeddingParameters) -> None:
        if parameters.count_steps and parameters.backbone != ALEXNET:
            raise BadInput(
                f"Steps on the counts are for AlexNet alone. Set them to 0, or the backbone to {ALEXNET}."
            )
        super().check(train, parameters)

    def train(self, training: Training, parameters: EmbeddingParameters) -> None:
        from vision.regression.embedding_training import train

        train(training, parameters)


KIND = EmbeddingKind()
