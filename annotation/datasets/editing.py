"""Making a dataset, and changing its settings."""

from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.datasets import work
from annotation.models import Dataset
from footage.names import name_key, tidy
from vision.errors import BadInput

SETTINGS = ["name", "description", "min_box_px", "keep_size", "gold_percent", "double_percent", "paused"]


@transaction.atomic
def save_dataset(dataset: Dataset, by: User) -> Dataset:
    if not tidy(dataset.name):
        raise BadInput("A dataset needs a name.")
    if Dataset.with_hidden.filter(key=name_key(dataset.name)).exclude(pk=dataset.pk).exists():
        raise BadInput(f"There is already a dataset called “{tidy(dataset.name)}”.")
    before = Dataset.objects.select_for_update().filter(pk=dataset.pk).first()
    if before:
        dataset.save(update_fields=[*SETTINGS, "key"])
    else:
        dataset.created_by = by
        dataset.save()
    changed = {name: getattr(dataset, name) for name in SETTINGS[2:]}
    audit.record(by, "changed dataset" if before else "added dataset", dataset, **changed)
    if before and before.min_box_px != dataset.min_box_px and dataset.frames.filter(box_count__gt=0).exists():
        work.start(work.RECOUNT, dataset, f"Count the small boxes of {dataset}", by)
    return dataset
