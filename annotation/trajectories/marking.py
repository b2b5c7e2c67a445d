from collections.abc import Sequence

from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.models import Dataset
from annotation.trajectories.models import Trajectory, camera_of
from footage.models import Line
from vision.errors import BadInput


@transaction.atomic
def mark(dataset: Dataset, ids: Sequence[int], by: User | None, **marks: str) -> int:
    """Sets `direction`, `split` or both."""
    if not marks:
        raise BadInput("Give a direction, a split or both.")
    chosen = dataset.trajectories.filter(pk__in=ids)
    if strange := set(ids) - set(chosen.values_list("pk", flat=True)):
        raise BadInput(f"“{dataset}” has no trajectory {min(strange)}.")
    audit.record(by, "marked trajectories", dataset, trajectories=len(set(ids)), **marks)
    return chosen.update(**marks)


@transaction.atomic
def mark_by_line(dataset: Dataset, line: Line, by: User | None) -> int:
    """Marks each unmarked trajectory that passes through the line. Marks already made stay."""
    if line.camera != camera_of(dataset):
        raise BadInput(f"The line “{line}” is not on the camera of these trajectories.")
    changed = []
    for row in dataset.trajectories.filter(direction=""):
        if direction := row.path.across(line.xyxy):
            row.direction = direction
            changed.append(row)
    Trajectory.objects.bulk_update(changed, ["direction"], batch_size=500)
    audit.record(by, "marked trajectories", dataset, trajectories=len(changed), line=line.name)
    return len(changed)
