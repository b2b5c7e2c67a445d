from typing import Any

from django import forms

from accounts.models import User
from annotation.datasets.editing import SETTINGS
from annotation.datasets.models import StillUpload
from annotation.datasets.sampling import MAX_USEFUL, STEP_RANGE_S
from annotation.datasets.uploads import OPTIONS
from annotation.models import Dataset, Frame
from footage.models import Recording
from footage.names import name_key

OF_ANY_DATASET = ("name", "description", "paused")


class DatasetForm(forms.ModelForm):
    class Meta:
        model = Dataset
        fields = SETTINGS
        widgets = {"description": forms.Textarea({"rows": 2})}
        help_texts = {
            "keep_size": "Otherwise they are fitted inside 704x576. Frames already added stay as they are."
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.instance.holds != Dataset.Holds.FRAMES:
            self.fields = {name: self.fields[name] for name in OF_ANY_DATASET}
            self.fields["paused"].help_text = "Nothing in it is given to annotators."


class NewDatasetForm(DatasetForm):
    holds = forms.ChoiceField(
        label="It holds",
        choices=[
            (Dataset.Holds.FRAMES, "Frames, for counting, detecting and captions"),
            (Dataset.Holds.CLIPS, "Clips, for finding fights"),
        ],
        required=False,
        widget=forms.RadioSelect,
    )

    class Meta(DatasetForm.Meta):
        fields = [*SETTINGS[:2], "holds", *SETTINGS[2:4]]
        help_texts = {}

    def clean_holds(self) -> str:
        return self.cleaned_data["holds"] or Dataset.Holds.FRAMES


class DeleteForm(forms.Form):
    name = forms.CharField(
        label="Type the dataset's name to confirm", widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, data: Any, dataset: Dataset) -> None:
        super().__init__(data)
        self.dataset = dataset

    def clean_name(self) -> None:
        if name_key(self.cleaned_data["name"]) != self.dataset.key:
            raise forms.ValidationError("That is not its name.")


class SamplingForm(forms.Form):
    recordings = forms.ModelMultipleChoiceField(
        Recording.objects.none(), error_messages={"required": "Choose at least one recording."}
    )
    method = forms.ChoiceField(
        choices=[("most_useful", "Most useful"), ("every_s", "At steps of time")], initial="most_useful"
    )
    most_useful = forms.IntegerField(
        label="Number of frames", min_value=1, max_value=MAX_USEFUL, initial=50, required=False
    )
    every_s = forms.FloatField(
        label="Seconds between frames",
        min_value=STEP_RANGE_S[0],
        max_value=STEP_RANGE_S[1],
        initial=10,
        required=False,
    )
    split = forms.ChoiceField(choices=[("", "Left open"), *Frame.Split.choices], required=False)

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.fields["recordings"].queryset = Recording.objects.visible_to(user)  # type: ignore[attr-defined]
        if (
            method := self.data.get("method")
            if self.data.get("method") in ("most_useful", "every_s")
            else None
        ):
            self.fields[method].required = True


class StillOptionsForm(forms.ModelForm):
    date_order = forms.ChoiceField(
        label="Order of dates",
        choices=[("", "Work it out"), *StillUpload.DateOrder.choices],
        required=False,
        help_text="For dates like 01/02/2026, where no other date settles it.",
    )

    class Meta:
        model = StillUpload
        fields = OPTIONS
        labels = {"camera_name": "Camera", "folders_are_cameras": "Each folder is a camera"}
        widgets = {"camera_name": forms.TextInput({"list": "cameras", "autocomplete": "off"})}


class SelectionForm(forms.Form):
    action = forms.CharField(required=False)
    matching = forms.IntegerField(
        required=False, help_text="Chooses all that the filters show, if this many."
    )
    frames = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        ids = [(pk, pk) for pk in data.getlist("frames") if pk.isdecimal() and len(pk) < 16]
        self.fields["frames"].choices = ids  # type: ignore[attr-defined]
