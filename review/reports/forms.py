from typing import Any

from django import forms
from django.db.models import QuerySet

from accounts.models import User
from footage.models import Camera
from inference.models import Incident
from review.reports.exports import (
    MARGIN_S,
    MAX_BEFORE_S,
    MAX_CAMERAS,
    MAX_LENGTH_S,
    MAX_REASON,
    usual_length_s,
)
from review.reports.models import Export
from review.reports.roles import SHOW_FACES


class CamerasField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple
    name_sites = False

    def label_from_instance(self, camera: Any) -> str:
        return f"{camera} ({camera.site})" if self.name_sites else str(camera)


def cameras_field(cameras: QuerySet[Camera], **options: Any) -> CamerasField:
    field = CamerasField(
        cameras.select_related("site").order_by("site__key", "key"), required=False, **options
    )
    field.name_sites = cameras.order_by().values("site").distinct().count() > 1
    return field


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        choices=[
            (Export.Format.ZIP, "Evidence zip: the report, with clips, stills, measurements and checksums"),
            (Export.Format.PDF, "PDF report only, with stills"),
        ],
        initial=Export.Format.ZIP,
        widget=forms.RadioSelect,
        label="What to make",
    )
    cameras = forms.Field()
    before_s = forms.FloatField(
        initial=MARGIN_S,
        max_value=MAX_BEFORE_S,
        label="Start clips this many seconds before the incident",
        help_text="A negative number starts inside a long incident.",
    )
    length_s = forms.FloatField(
        min_value=1,
        max_value=MAX_LENGTH_S,
        label="Length of clips, in seconds",
        help_text=f"Up to {MAX_LENGTH_S}.",
    )
    show_heads = forms.BooleanField(
        required=False,
        label="Do not blur heads",
        help_text="For those who have a right to see faces, such as the police. Your choice is audited.",
    )
    reason = forms.CharField(required=False, max_length=MAX_REASON, label="Why heads must be shown")

    def __init__(self, data: Any, incident: Incident, user: User) -> None:
        super().__init__(data, initial={"length_s": usual_length_s(incident)})
        others = (
            Camera.objects.visible_to(user)
            .filter(site=incident.camera.site_id)
            .exclude(pk=incident.camera_id)
        )
        help_text = f"The same stretch of time, from up to {MAX_CAMERAS - 1} more."
        self.fields["cameras"] = cameras_field(others, label="Other cameras", help_text=help_text)
        if not others.exists():
            del self.fields["cameras"]
        if not user.has_role(*SHOW_FACES):
            del self.fields["show_heads"], self.fields["reason"]
