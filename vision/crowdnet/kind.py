from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from vision.counting.kind import PeopleKind
from vision.crowdnet.layout import BACKBONES
from vision.kinds.kind import ACTIVE, FileChoice, ModelChoice, Parameters, Preset
from vision.kinds.roles import Role
from vision.kinds.training import Training


class CrowdNetParameters(Parameters, frozen=True):
    start: Annotated[str, ModelChoice(Role.COUNTER, ("crowdnet",))] = Field("", title="Start from")
    """An earlier CrowdNet, whose size is kept. With none, it starts from ImageNet weights."""
    size: Literal["fast", "accurate"] = "fast"
    """The fast size is a MobileNetV4. The accurate one is a ResNet-18, which is meant for a GPU to train."""
    steps: int = Field(4000, ge=1, le=1_000_000)
    """How many batches it learns from."""
    batch: int = Field(10, ge=2, le=512)
    """Crops in a batch. Lower it if memory runs out."""
    crop_px: int = Field(288, ge=64, le=1024, multiple_of=32, title="Crop, in pixels")
    """The side of a crop, a multiple of 32."""
    learning_rate: float = Field(1e-3, gt=0, le=1)
    """Its peak. It falls to zero by a cosine."""
    zoom: float = Field(1.5, ge=1, le=4)
    """Crops are enlarged or reduced by up to this much."""
    worsened_share: float = Field(1.0, ge=0, le=1)
    """The share of crops that get other light and colour, blur, noise or compression."""
    finish_share: float = Field(0.25, ge=0, le=1)
    """The last share of steps, whose crops are half as many and half as wide again, like a whole frame."""
    clutter: bool = False
    """In those steps, paste pieces of the frames that are confirmed empty, so that things are not counted."""
    derive_parts: bool = True
    """Learn heads and head-shoulders that nobody boxed from the body's proportions."""
    keep_statistics: bool = False
    """Keep the batch statistics of the model that it starts from, which suits a few frames."""
    compiled: bool = False
    """Faster over a long run, but it needs a C++ compiler and a few minutes to start."""
    weights: Annotated[str, FileChoice((".safetensors",))] = Field("", title="ImageNet weights file")
    """For a worker that cannot reach the model hub."""
    mix: Annotated[str, FileChoice((".json",))] = Field("", title="Mix file")
    """Each dataset's share of the crops. With none, shares follow the square root of their sizes."""


FINE_TUNE = {
    "start": ACTIVE,
    "steps": 600,
    "batch": 8,
    "learning_rate": 5e-4,
    "zoom": 1.2,
    "worsened_share": 0.3,
    "keep_statistics": True,
}


class CrowdNetKind(PeopleKind[CrowdNetParameters]):
    title = "CrowdNet"
    description = "One small network for the count, head points and all three boxes, from any labels."
    roles = (Role.COUNTER, Role.DETECTOR)
    pretrained = tuple(BACKBONES.values())
    parameters = CrowdNetParameters
    presets: ClassVar[Mapping[str, Preset]] = {
        "fine-tune": Preset("Adapts the model in use to a few dozen frames, in minutes.", FINE_TUNE),
        "quick": Preset("The same, briefly, to try things out.", FINE_TUNE | {"steps": 120}),
        "accurate": Preset(
            "The larger network on a long schedule, for a GPU.",
            {"size": "accurate", "steps": 20_000, "batch": 16, "crop_px": 384, "learning_rate": 5e-4},
        ),
        "starter": Preset(
            "The schedule of the starter model.",
            {
                "steps": 20_000,
                "learning_rate": 1.2e-3,
                "finish_share": 0.4,
                "clutter": True,
                "compiled": True,
            },
        ),
    }

    def train(self, training: Training, parameters: CrowdNetParameters) -> None:
        from vision.crowdnet.training import train

        train(training, parameters)


KIND = CrowdNetKind()
