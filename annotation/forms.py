from django import forms

from accounts.models import User
from accounts.roles import Role
from annotation.models import Dataset


class ChosenDatasetForm(forms.Form):
    dataset = forms.ModelChoiceField(Dataset.of_frames.all(), required=False)


class ShareForm(forms.Form):
    to = forms.ModelChoiceField(
        User.objects.with_role(Role.ANNOTATOR) | User.objects.with_role(Role.LEAD),
        label="Person",
        empty_label=None,
    )
    frames = forms.IntegerField(
        min_value=1, max_value=100_000, initial=100, help_text="The next ones that nobody has been given."
    )
