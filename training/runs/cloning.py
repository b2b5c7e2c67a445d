"""An earlier run as the start of another."""

from typing import Any

from django.core.files import File

from annotation.models import Dataset
from training.registry.models import Model
from training.runs.models import Run
from training.runs.parameters import parameters_of
from training.snapshots.selection import OPTIONS
from vision.kinds.table import kind_named


def settings_of(run: Run) -> dict[str, Any]:
    """Datasets that have since been deleted are left out."""
    return {
        "kind": run.kind,
        "preset": run.preset if run.preset in kind_named(run.kind).presets else "",
        "datasets": list(Dataset.objects.filter(pk__in=[dataset["id"] for dataset in run.datasets])),
        **{name: run.selection[name] for name in OPTIONS},
        **{name: getattr(run, name) for name in ("seed", "device", "compare", "camera")},
    }


def values_of(run: Run) -> dict[str, Any]:
    """Its parameters but for files, with models under the names that they have now."""
    known = parameters_of(kind_named(run.kind))
    models = Model.objects.in_bulk(run.parents.values())
    values = run.parameters | {name: models[pk].name for name, pk in run.parents.items() if pk in models}
    return {name: value for name, value in values.items() if name in known and not known[name].file}


def file_names(run: Run) -> dict[str, str]:
    known = parameters_of(kind_named(run.kind)).values()
    return {one.name: run.parameters[one.name] for one in known if one.file and run.parameters.get(one.name)}


def open_file(run: Run, parameter: str) -> "File[Any]":
    return File(run.file_of(parameter).open("rb"), run.parameters[parameter])
