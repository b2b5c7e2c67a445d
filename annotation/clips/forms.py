from typing import Any

from django import forms

from footage.models import Recording


class MomentField(forms.RegexField):
    """Seconds from a recording's start, as a player shows them."""

    def __init__(self, **options: Any) -> None:
        invalid = "Give seconds, or minutes and seconds like 2:30."
        pattern = r"^\d{1,6}(:[0-5]?\d){0,2}([.,]\d{1,6})?$"
        super().__init__(pattern, required=False, strip=True, error_messages={"invalid": invalid}, **options)

    def clean(self, value: Any) -> float | None:
        text = super().clean(value)
        parts = reversed(text.replace(",", ".").split(":"))
        return sum(float(part) * 60**place for place, part in enumerate(parts)) if text else None


class StretchForm(forms.Form):
    recording = forms.ModelChoiceField(
        Recording.objects.none(), error_messages={"required": "Choose a recording."}
    )
    start_s = MomentField(label="From", widget=forms.TextInput({"placeholder": "Its start"}))
    end_s = MomentField(
        label="To", widget=forms.TextInput({"placeholder": "Its end"}), help_text="Like 90, or 1:30."
    )
    fight = forms.NullBooleanField(
        label="What it shows",
        required=False,
        widget=forms.Select(
            choices=[
                ("", "Let annotators mark the fights"),
                ("false", "No fight"),
                ("true", "A fight throughout"),
            ]
        ),
    )

    def __init__(self, data: Any, recordings: Any) -> None:
        super().__init__(data)
        self.fields["recording"].queryset = recordings  # type: ignore[attr-defined]
