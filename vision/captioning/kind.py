from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.kind import ACTIVE, FileChoice, Kind, ModelChoice, Parameters, Preset
from vision.kinds.report import Report
from vision.kinds.roles import Material, Role
from vision.kinds.training import Training

STARTER_ENCODER = "vit_small_patch14_dinov2.lvd142m"


class CaptionerParameters(Parameters, frozen=True):
    start: Annotated[str, ModelChoice(Role.CAPTIONER)] = Field("", title="Start from")
    """An earlier captioner, whose encoder and sizes are kept. New words are added to its own."""
    decoder: Literal["double", "single"] = "double"
    """An attention LSTM with a language LSTM, or the baseline: one LSTM that sees the frame as a whole."""
    encoder: str = Field("", max_length=100)
    """A timm name, which is downloaded from the model hub. With none, it uses the starter's encoder."""
    side_px: int = Field(196, ge=64, le=1024, title="Encoder input, in pixels")
    """Frames are scaled to a square of this side for a named encoder. Use a multiple of its patch size."""
    weights: Annotated[str, FileChoice((".safetensors",))] = Field("", title="Encoder weights file")
    """The named encoder's model.safetensors, for a worker that cannot reach the model hub."""
    epochs: int = Field(10, ge=1, le=1000)
    """How many times it reads each caption."""
    batch: int = Field(96, ge=1, le=2048)
    """Captions in a batch."""
    learning_rate: float = Field(2e-3, gt=0, le=1)
    """Its peak. It falls to zero by a cosine."""
    hidden: int = Field(320, ge=16, le=2048)
    """The width of each LSTM."""
    embedding: int = Field(256, ge=16, le=2048)
    """The width of a word, and of a cell of the frame."""
    dropout: float = Field(0.35, ge=0, le=0.9)
    """Raise it if the validation loss turns upward early."""
    min_count: int = Field(5, ge=1, le=1000, title="Least count of a word")
    """A word that the captions use less often is never written."""


class CaptionerKind(Kind[CaptionerParameters]):
    title = "Double LSTM"
    description = "Describes a frame in a sentence. It learns from frames with captions."
    material = Material.CAPTIONS
    roles = (Role.CAPTIONER,)
    parameters = CaptionerParameters
    pretrained = (STARTER_ENCODER,)
    presets: ClassVar[Mapping[str, Preset]] = {
        "fine-tune": Preset(
            "Teaches the captioner in use your own scenes and words, from a few dozen captions.",
            {"start": ACTIVE, "epochs": 40, "batch": 16, "learning_rate": 7e-4, "min_count": 1},
        ),
        "single": Preset("The single-LSTM baseline.", {"decoder": "single"}),
    }

    def check(self, train: Sequence[Item], parameters: CaptionerParameters) -> None:
        from vision.captioning.words import MARKS, vocabulary_of, words_of

        captions = [words_of(caption) for item in train for caption in item.label["captions"]]
        if not captions:
            raise BadInput("There are no captions to learn from. Import some, or write them in the editor.")
        if not parameters.start and len(vocabulary_of(captions, parameters.min_count)) == len(MARKS):
            raise BadInput(
                f"No word is used {parameters.min_count} times. Write more, or use the preset fine-tune."
            )
        if parameters.start and parameters.encoder:
            raise BadInput(
                "A captioner keeps the encoder of the one that it starts from. Name only one of them."
            )
        if parameters.weights and not parameters.encoder:
            raise BadInput("Name the encoder that the weights file belongs to.")

    def train(self, training: Training, parameters: CaptionerParameters) -> None:
        from vision.captioning.training import train

        train(training, parameters)

    def evaluate(self, model: Any, items: Sequence[Item], progress: Callable[[float], None]) -> Report:
        from vision.captioning.evaluating import evaluate

        return evaluate(model, items, progress)


KIND = CaptionerKind()
