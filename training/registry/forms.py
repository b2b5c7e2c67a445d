from collections.abc import Sequence
from typing import Any

from django import forms

from accounts.models import User
from annotation.models import Dataset
from footage.models import Camera
from training.registry.bundles import MAX_BUNDLE_BYTES
from training.registry.catalogue import all_models
from training.registry.models import Evaluation, Model
from training.registry.names import MAX_NAME
from training.registry.reanalysis import cameras_using
from training.snapshots.materials import MATERIALS
from vision.kinds.table import kind_named, kinds


class CameraField(forms.ModelChoiceField):
    def label_from_instance(self, camera: Camera) -> str:
        return f"{camera} ({camera.site})"


class ModelsField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, model: Model) -> str:
        return f"{model} ({model.kind})"


class EditForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, help_text="Commands and the API find a model by its name.")
    description = forms.CharField(max_length=2000, required=False, widget=forms.Textarea({"rows": 4}))


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Bundle",
        widget=forms.FileInput({"accept": ".zip", "data-max-bytes": MAX_BUNDLE_BYTES}),
        help_text=f"A zip from a model's Download button, of up to {MAX_BUNDLE_BYTES // 10**6} MB.",
    )
    name = forms.CharField(
        max_length=MAX_NAME, required=False, help_text="By default, the one in the bundle."
    )


class ScopeForm(forms.Form):
    def __init__(self, *args: Any, model: Model, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["camera"] = CameraField(
            Camera.objects.visible_to(user).select_related("site"),
            label="Use it for",
            required=False,
            empty_label="Choose a camera…" if model.per_camera else "All cameras",
            widget=forms.Select({"data-submit": "", "autofocus": "camera" in self.data}),
            help_text="This kind of model learns one view, so it serves single cameras."
            if model.per_camera
            else "A camera that has a model of its own keeps it when the one for all cameras changes.",
        )


class EvaluateForm(forms.Form):
    """It offers only what suits the models that it was opened for."""

    unseen = forms.BooleanField(
        label="Leave out whatever any of these models trained on",
        required=False,
        initial=True,
        help_text="Otherwise such items are scored and flagged, and the model is not ranked.",
    )
    whole = forms.BooleanField(
        label="Use all of the dataset",
        required=False,
        help_text="Otherwise its test split is used, if it has one.",
    )

    def __init__(
        self, *args: Any, like: Sequence[Model], on: Evaluation | None, user: User, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        models, datasets = all_models(), Dataset.objects.visible_to(user)
        if like:
            material = kind_named(like[0].kind).material
            models = models.filter(
                kind__in=[name for name, one in kinds().items() if one.material == material]
            )
            datasets = datasets.filter(holds=MATERIALS[material].holds)
        self.fields["models"] = ModelsField(models, initial=like)
        if on:
            del self.fields["whole"]
        else:
            self.fields["dataset"] = forms.ModelChoiceField(datasets, empty_label="Choose…")
        self.can_be_sent = bool(on) or datasets.exists()
        self.order_fields(["models", "dataset", "whole"])


class ReanalyseForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Recordings from",
        choices=[(1, "The last 24 hours"), (7, "The last 7 days"), (30, "The last 30 days"), (0, "Any time")],
        coerce=int,
        initial=7,
    )

    def __init__(self, *args: Any, model: Model, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cameras = cameras_using(model).select_related("site")
        self.fields["camera"] = CameraField(cameras, required=False, empty_label="Every camera that uses it")
        self.order_fields(["camera"])
