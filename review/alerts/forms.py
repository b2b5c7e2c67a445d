from typing import Any

from django import forms
from django.db.models import QuerySet

from footage.models import Camera
from inference.kinds import Kind, Severity
from review.alerts.addresses import MAX_LENGTH, PORTAL_URL
from review.alerts.models import MAX_COOL_DOWN_MIN, Destination
from review.reports.forms import cameras_field


class DestinationForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Who or what is there, such as “Control room”.")
    channel = forms.ChoiceField(choices=Destination.Channel, widget=forms.RadioSelect, label="Send by")
    # This widget never writes its value back into the page.
    address = forms.CharField(
        max_length=MAX_LENGTH,
        widget=forms.PasswordInput({"type": "text", "autocomplete": "off", "spellcheck": "false"}),
        help_text="Apprise reaches email, chat, SMS and pagers: mailtos://user:password@example.com, for one."
        " A webhook is any https:// address. Either is kept secret, and is not shown again.",
    )
    cameras = forms.Field()
    kinds = forms.MultipleChoiceField(
        choices=Kind, required=False, widget=forms.CheckboxSelectMultiple, help_text="Tick none for all."
    )
    min_severity = forms.ChoiceField(choices=Severity, label="Least severity")
    cool_down_min = forms.IntegerField(
        min_value=0,
        max_value=MAX_COOL_DOWN_MIN,
        label="Cool-down, in minutes",
        help_text="Repeats from one camera wait this long, and come as one message. Worse never waits.",
    )
    portal_url = forms.RegexField(
        PORTAL_URL,
        max_length=300,
        strip=True,
        required=False,
        error_messages={"invalid": "Give an address like http://crowdlens.example:8000."},
        label="This portal's address",
        help_text="Links in alerts start with it, so it must work for those who get them.",
    )
    past_footage = forms.BooleanField(
        required=False,
        label="Also for earlier footage",
        help_text="What is found in older recordings is marked as past, and gathered into few messages.",
    )
    enabled = forms.BooleanField(required=False, label="Send alerts", help_text="Untick to pause it.")

    def __init__(self, data: Any, destination: Destination, cameras: QuerySet[Camera]) -> None:
        super().__init__(data, initial=forms.model_to_dict(destination, exclude=["address"]))
        self.fields["cameras"] = cameras_field(cameras, help_text="Tick none for all, later ones included.")
        if destination.pk:
            self.fields["address"].required = False
            self.fields["address"].widget.attrs["placeholder"] = f"Leave blank to keep {destination.shown_as}"
