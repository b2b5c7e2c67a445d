from datetime import datetime
from typing import Any

from django import forms

from footage.cameras import time_zones
from footage.models import Camera, Recording, Site, local_text
from footage.start_time import entered_instant, instants
from vision.errors import BadInput


def zone_field(**options: Any) -> forms.ChoiceField:
    """The page's script picks the browser's own zone where none is chosen yet."""
    return forms.ChoiceField(
        choices=lambda: [
            ("", "Choose…"),
            *((name, name.replace("_", " ")) for name in time_zones().values()),
        ],
        widget=forms.Select({"data-time-zone": ""}),
        **options,
    )


class SiteForm(forms.ModelForm):
    time_zone = zone_field(
        help_text="Times in file names are read in this zone, so changing it moves those recordings."
    )

    class Meta:
        model = Site
        fields = ["name", "time_zone"]


class CameraForm(forms.ModelForm):
    """With no site yet it asks only for the time zone, and the first site is made along with the camera."""

    time_zone = zone_field(help_text="Where the camera is. Times are read and shown in this zone.")
    field_order = ["name", "site", "time_zone"]

    class Meta:
        model = Camera
        fields = ["name", "site", "place", "clock_correction_s", "deinterlace", "simulated"]

    def __init__(self, *args: Any, sites: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["site"] = forms.ModelChoiceField(sites, empty_label=None)
        del self.fields["time_zone" if sites.exists() else "site"]


class LocalTimeField(forms.DateTimeField):
    """Leaves the time without a zone, where Django would read it as UTC."""

    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S")

    def to_python(self, value: Any) -> datetime | None:
        try:
            return datetime.fromisoformat(value.strip()) if value else None
        except ValueError:
            raise forms.ValidationError("Give a date and a time, like 2026-03-29 14:30:00.") from None


class StartForm(forms.Form):
    starts_at = LocalTimeField(label="Time of the first frame")

    def __init__(self, data: Any, recording: Recording) -> None:
        self.zone = recording.camera.site.zone
        local = recording.starts_at.astimezone(self.zone).replace(tzinfo=None)
        super().__init__(data, initial={"starts_at": local if recording.time_known else None})
        self.fields[
            "starts_at"
        ].help_text = f"The true time in {self.zone}. No clock correction is added to it."
        self.choices: list[datetime] = []

    def clean_starts_at(self) -> datetime:
        moment = self.cleaned_data["starts_at"]
        try:
            return entered_instant(moment, self.zone)
        except BadInput as error:
            self.choices = instants(moment, self.zone) if 1 < moment.year < 9999 else []
            raise forms.ValidationError(str(error)) from None

    def buttons(self, choices: list[datetime]) -> list[tuple[str, str]]:
        """The times to offer, as (value, text): those of an ambiguous entry, or else the given ones."""
        offered = self.choices if len(self.choices) > 1 else choices
        return [(choice.isoformat(), local_text(choice, self.zone)) for choice in offered]


class RateForm(forms.Form):
    rate = forms.FloatField(
        label="Frames a second",
        help_text="This file has no timestamps. If it plays at the wrong speed, give the recorder's rate.",
    )
