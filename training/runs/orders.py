"""What someone asks to have trained, and the check of it beforehand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.core.files import File

from annotation.models import Dataset
from footage.models import Camera
from footage.names import file_name, name_key
from training.registry.active import active_models
from training.registry.catalogue import model_named
from training.registry.models import Model
from training.registry.names import check_name
from training.registry.roles import ROLE_TITLES
from training.runs.models import Run
from training.runs.parameters import Parameter, parameter_named, parameters_of, preset_named, validated
from training.snapshots import planning
from training.snapshots.models import Part
from training.snapshots.selection import OPTIONS, Selection
from vision.errors import BadInput
from vision.kinds.kind import ACTIVE, Kind, ModelChoice
from vision.kinds.table import kind_named

MAX_SEED = 2**31 - 1
CHECKED_ROWS = 2000  # Larger datasets take too long to read in a request, so their run's job checks them.


@dataclass(frozen=True)
class Order:
    kind: str
    datasets: Sequence[Dataset]
    preset: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, "File[Any]"] = field(default_factory=dict)  # by parameter; a value is never a path
    selection: Selection = field(default_factory=Selection)
    name: str = ""
    seed: int = 0
    device: str = Run.Device.AUTO.value
    compare: bool = True
    camera: Camera | None = None


@dataclass(frozen=True)
class Checked:
    preset: str
    parameters: dict[str, Any]
    parents: dict[str, Model]
    plan: planning.Plan | None  # none if the datasets are too large to read now


def order_from(
    given: Mapping[str, Any], values: Mapping[str, Any], files: Mapping[str, "File[Any]"]
) -> Order:
    """Takes the fields that the form, the API and the command have in common."""
    plain = {name: given[name] for name in ("kind", "preset", "name", "seed", "device", "compare", "camera")}
    selection = Selection(**{name: given[name] for name in OPTIONS})
    return Order(
        datasets=list(dict.fromkeys(given["datasets"])),
        values=values,
        files=files,
        selection=selection,
        **plain,
    )


def check(order: Order) -> Checked:
    kind = kind_named(order.kind)
    preset = preset_named(kind, order.preset)
    parameters = validated(kind, preset, order.values)
    if not 0 <= order.seed <= MAX_SEED:
        raise BadInput(f"The seed must be from 0 to {MAX_SEED:,}.")
    if order.name.strip():
        check_name(order.name)
    for name in order.files:
        if (parameter := parameter_named(kind, name)).file is None or parameter.name != name:
            raise BadInput(f"{kind.title} takes no file named {name!r}.")
    parents = {}
    for name, parameter in parameters_of(kind).items():
        if parameter.model and parameters[name]:
            parents[name] = _parent(name, parameters[name], parameter.model, order.camera)
            parameters[name] = parents[name].name
        elif parameter.file:
            parameters[name] = _file_name(parameter, parameters[name], order.files.get(name))
    if not order.datasets:
        raise BadInput("Choose a dataset to train on.")
    if sum(_size(dataset) for dataset in order.datasets) > CHECKED_ROWS:
        planning.probe(order.datasets, kind.material, order.selection)
        return Checked(preset, parameters, parents, None)
    return Checked(
        preset, parameters, parents, checked_plan(kind, parameters, order.datasets, order.selection)
    )


def checked_plan(
    kind: Kind[Any], parameters: Mapping[str, Any], datasets: Sequence[Dataset], selection: Selection
) -> planning.Plan:
    plan = planning.plan(datasets, kind.material, selection)
    if not plan.of(Part.TRAIN):
        raise BadInput(" ".join(["Nothing is left to train on.", *plan.notes, "Add labels for training."]))
    kind.check(plan.items(Part.TRAIN), kind.parameters(**parameters))
    return plan


def fits(model: Model, choice: ModelChoice) -> bool:
    return model.kind in choice.kinds if choice.kinds else choice.role in kind_named(model.kind).roles


def _size(dataset: Dataset) -> int:
    return int(getattr(dataset, dataset.holds).count())


def _parent(name: str, value: str, choice: ModelChoice, camera: Camera | None) -> Model:
    role = ROLE_TITLES[choice.role].lower()
    model = active_models(camera).get(choice.role) if name_key(value) == ACTIVE else model_named(value)
    if model is None:
        raise BadInput(f"No {role} is in use, so {name} needs the name of a model.")
    if not fits(model, choice):
        wanted = f"a model of the kind {' or '.join(choice.kinds)}" if choice.kinds else f"a {role}"
        raise BadInput(f"{name} needs {wanted}, but “{model}” is of the kind {model.kind}. Name another.")
    return model


def _file_name(parameter: Parameter, value: str, file: "File[Any] | None") -> str:
    if file is None:
        if value:
            raise BadInput(f"{parameter.name} takes an uploaded file, not a name or a path.")
        return ""
    name, suffixes = file_name(file.name or ""), parameter.file.suffixes if parameter.file else ()
    if Path(name).suffix.lower() not in suffixes:
        raise BadInput(f"{parameter.name} takes a {' or '.join(suffixes)} file, which “{name}” is not.")
    return name
