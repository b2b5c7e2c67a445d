"""What every kind of model provides. Forms, the API, commands and the registry are driven by it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel

from vision.kinds.items import Item
from vision.kinds.report import Report
from vision.kinds.roles import Material, Role
from vision.kinds.training import Training

ACTIVE = "active"  # as a ModelChoice, the model that is in use for its role when the run is launched


class Parameters(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True):
    """Fields are bool, bounded int or float, Literal or str. Each has a default, and a docstring as help."""


@dataclass(frozen=True)
class ModelChoice:
    """Marks a str parameter as the name of a model, ACTIVE, or empty. That model becomes a parent."""

    role: Role
    kinds: tuple[str, ...] = ()  # any, if empty


@dataclass(frozen=True)
class FileChoice:
    """Marks a str parameter as a file, or empty: an upload in the browser, and a path for the command."""

    suffixes: tuple[str, ...]


@dataclass(frozen=True)
class Preset:
    description: str
    values: Mapping[str, Any]


P = TypeVar("P", bound=Parameters)


class Kind(Generic[P]):
    """The web process imports each kind's module, so torch and the like are imported inside the methods."""

    title: ClassVar[str]
    description: ClassVar[str]
    material: ClassVar[Material]
    roles: ClassVar[tuple[Role, ...]]
    per_camera: ClassVar[bool] = False  # it learns the view, so it is of use on its own cameras alone
    pretrained: ClassVar[tuple[str, ...]] = ()  # the timm weights that its defaults and presets download
    parameters: type[P]
    presets: ClassVar[Mapping[str, Preset]] = {}

    def check(self, train: Sequence[Item], parameters: P) -> None:
        """Raises BadInput, saying what to label, if the items lack what it learns from. It opens no file."""
        raise NotImplementedError

    def train(self, training: Training, parameters: P) -> None:
        """Writes the model into `training.out`."""
        raise NotImplementedError

    def evaluate(self, model: Any, items: Sequence[Item], progress: Callable[[float], None]) -> Report:
        raise NotImplementedError
