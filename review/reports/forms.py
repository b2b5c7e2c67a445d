from typing import Any

from django import forms
from django.db.models import QuerySet

from footage.models import Camera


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
