"""The form of a new run, made from its kind's parameters."""

import json
from collections.abc import Iterator
from typing import Any

from django import forms

from accounts.models import User
from annotation.models import Dataset
from footage.models import Camera
from training.registry.catalogue import all_models
from training.registry.models import Model
from training.runs import cloning
from training.runs.models import Run
from training.runs.orders import MAX_SEED, Order, fits, order_from
from training.runs.parameters import Parameter, parameters_of, starting_values
from training.snapshots.materials import MATERIALS
from training.snapshots.selection import MAX_FOLDS, MAX_SHARE, HoldOut
from vision.kinds.kind import ACTIVE
from vision.kinds.table import kind_named

SET, KEEP = "set_", "keep_"


class PercentField(forms.FloatField):
    """A share, typed as a percentage."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=round(100 * MAX_SHARE), initial=0.1, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{100 * value:g}" if isinstance(value, float | int) else value

    def clean(self, value: Any) -> float:
        return float(super().clean(value)) / 100


class RunForm(forms.Form):
    datasets = forms.ModelMultipleChoiceField(
        Dataset.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose a dataset to train on."},
    )
    unreviewed = forms.BooleanField(required=False, label="Also use labels that wait for review")
    model_labelled = forms.BooleanField(required=False, label="Also train on a model's proposals")
    preset = forms.ChoiceField(required=False)
    test_share = PercentField(label="Test, in percent", help_text="Of each dataset that marks none for test.")
    validation_share = PercentField(
        label="Validation, in percent", help_text="Of the rest. Checkpoints are chosen on it."
    )
    hold_out = forms.ChoiceField(
        choices=HoldOut.choices,
        label="Hold out",
        help_text="Whole sources suit a dataset of many, and blocks of time one of few.",
    )
    folds = forms.TypedChoiceField(
        choices=[(0, "None"), *((folds, f"{folds} folds") for folds in range(2, MAX_FOLDS + 1))],
        coerce=int,
        label="Cross-validation",
        help_text="In place of a test share. Each fold is one more training.",
    )
    name = forms.CharField(
        max_length=100,
        required=False,
        label="Name of the model",
        help_text="By default, its kind and a number.",
    )
    device = forms.ChoiceField(choices=Run.Device.choices)
    seed = forms.IntegerField(min_value=0, max_value=MAX_SEED, initial=0)
    camera = forms.ModelChoiceField(
        Camera.objects.none(),
        required=False,
        empty_label="All cameras",
        label="Camera",
        help_text="Whose model counts as the one in use.",
    )
    compare = forms.BooleanField(required=False, initial=True, label="Score the model in use too")

    def __init__(
        self,
        kind: str,
        user: User,
        cloned: Run | None,
        data: Any = None,
        files: Any = None,
        *,
        initial: dict[str, Any],
    ) -> None:
        self.kind_name, self.kind, self.cloned = kind, kind_named(kind), cloned
        self.parameters = parameters_of(self.kind)
        if initial.get("preset") not in self.kind.presets:
            initial = {**initial, "preset": ""}
        values = starting_values(self.kind, initial["preset"])
        if cloned:
            initial, values = cloning.settings_of(cloned), values | cloning.values_of(cloned)
        super().__init__(data, files, initial=initial | {SET + name: value for name, value in values.items()})
        fields: dict[str, Any] = self.fields
        holds = MATERIALS[self.kind.material].holds
        fields["datasets"].queryset = Dataset.objects.visible_to(user).filter(holds=holds)
        fields["camera"].queryset = Camera.objects.visible_to(user).select_related("site")
        fields["camera"].label_from_instance = lambda camera: f"{camera.site} / {camera}"
        fields["preset"].choices = [(name, name) for name in ("", *self.kind.presets)]
        models = list(all_models()) if any(one.model for one in self.parameters.values()) else []
        kept = cloning.file_names(cloned) if cloned else {}
        for name, parameter in self.parameters.items():
            fields[SET + name] = _field(parameter, models)
            if name in kept:
                fields[KEEP + name] = forms.BooleanField(
                    required=False, initial=True, label=f"Keep {kept[name]}, unless another is chosen"
                )

    def presets(self) -> Iterator[dict[str, str]]:
        described = {"": "The kind's own settings."} | {
            name: one.description for name, one in self.kind.presets.items()
        }
        for name, description in described.items():
            values = {SET + key: value for key, value in starting_values(self.kind, name).items()}
            yield {"name": name, "description": description, "values": json.dumps(values)}

    def parameter_fields(self) -> list[list[forms.BoundField]]:
        return [
            [self[key] for key in (SET + name, KEEP + name) if key in self.fields] for name in self.parameters
        ]

    def order(self) -> Order:
        given, values, files = self.cleaned_data, {}, {}
        for name, parameter in self.parameters.items():
            values[name] = "" if parameter.file else given[SET + name]
            if parameter.file and given[SET + name]:
                files[name] = given[SET + name]
            elif self.cloned and given.get(KEEP + name):
                files[name] = cloning.open_file(self.cloned, name)
        return order_from({**given, "kind": self.kind_name}, values, files)


def _field(parameter: Parameter, models: list[Model]) -> forms.Field:
    shared: dict[str, Any] = {"label": parameter.title, "help_text": parameter.help}
    if parameter.model:
        named = [(model.name, model.name) for model in models if fits(model, parameter.model)]
        return forms.ChoiceField(
            choices=[("", "None"), (ACTIVE, "The model in use"), *named], required=False, **shared
        )
    if parameter.file:
        widget = forms.FileInput({"accept": ",".join(parameter.file.suffixes)})
        return forms.FileField(required=False, widget=widget, **shared)
    if parameter.choices:
        return forms.ChoiceField(choices=[(one, one) for one in parameter.choices], required=False, **shared)
    if parameter.type == "bool":
        return forms.BooleanField(required=False, **shared)
    if parameter.type == "str":
        return forms.CharField(required=False, max_length=500, **shared)
    bounds = parameter.bounds
    number: Any = forms.IntegerField if parameter.type == "int" else forms.FloatField
    return number(
        min_value=bounds.get("ge", bounds.get("gt")), max_value=bounds.get("le", bounds.get("lt")), **shared
    )
