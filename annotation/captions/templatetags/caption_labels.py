from django import template
from django.db.models import Count

from annotation.captions.models import VOUCHED_FOR, CaptionLabel
from annotation.models import Dataset

register = template.Library()


@register.simple_tag
def caption_totals(dataset: Dataset) -> dict[str, int]:
    return CaptionLabel.objects.filter(frame__dataset=dataset).aggregate(
        captions=Count("pk"), frames=Count("frame", distinct=True), usable=Count("pk", filter=VOUCHED_FOR)
    )
