"""Which labels a snapshot takes, and how it is split."""

from dataclasses import dataclass

from django.db import models

from vision.errors import BadInput

MAX_SHARE = 0.5
MAX_FOLDS = 10


class HoldOut(models.TextChoices):
    AUTO = "auto", "Whatever suits each dataset"
    RECORDING = "recording", "Whole recordings"
    TIME = "time", "The end of each source"
    CAMERA = "camera", "Whole cameras"
    SITE = "site", "Whole sites"


# What a person can choose, in forms, in the API and in the command.
OPTIONS = ("test_share", "validation_share", "hold_out", "folds", "unreviewed", "model_labelled")


@dataclass(frozen=True)
class Selection:
    test_share: float = 0.1
    validation_share: float = 0.1  # of what is left
    hold_out: str = HoldOut.AUTO.value
    folds: int = 0  # they take the place of a test share
    unreviewed: bool = False
    model_labelled: bool = False
    whole: bool = False  # everything is for test

    def __post_init__(self) -> None:
        for name, share in (("test", self.test_share), ("validation", self.validation_share)):
            if not 0 <= share <= MAX_SHARE:
                raise BadInput(f"The {name} share must be from 0 to {MAX_SHARE}, not {share:g}.")
        if self.folds and not 2 <= self.folds <= MAX_FOLDS:
            raise BadInput(f"Cross-validation takes 2 to {MAX_FOLDS} folds, not {self.folds}.")
        if self.hold_out not in HoldOut.values:
            raise BadInput(f"Hold out by one of {', '.join(HoldOut.values)}, not {self.hold_out!r}.")
