"""What a kind is given to train with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vision.kinds.items import Item
from vision.kinds.stored import Stored


class Diverged(ArithmeticError):
    """A loss is no longer a number. The message says what to try."""


def _unheard(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Training:
    """It holds no test item. A run may be killed at any line, and is then started again with the same."""

    train: Sequence[Item]
    validation: Sequence[Item]  # to choose checkpoints and settings on; it may be empty
    out: Path  # an empty folder for the model's files
    work: Path  # kept until the run is done, for checkpoints
    cache: Path  # shared by all runs, for features by an item's checksum; it may be emptied between runs
    seed: int = 0
    device: str = "cpu"
    models: Mapping[str, Stored] = field(default_factory=dict)  # by the name of each ModelChoice parameter
    files: Mapping[str, Path] = field(default_factory=dict)  # by the name of each FileChoice parameter
    progress: Callable[[float], None] = _unheard  # the share that is done
    log: Callable[[str], None] = _unheard
    plot: Callable[[int, Mapping[str, float]], None] = _unheard  # a step, and each curve's value at it
