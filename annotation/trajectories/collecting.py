"""Adding a camera's trajectories to a dataset. The job that reads them from analyses is in `inference`."""

from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.datasets import work
from annotation.models import Dataset
from footage.models import Camera
from jobs.models import Job
from vision.errors import BadInput

COLLECT = "collect trajectories"
USUAL_COUNT, MAX_COUNT = 100, 2000


def check_camera(dataset: Dataset, camera_id: int) -> None:
    if dataset.trajectories.exclude(camera=camera_id).exists():
        raise BadInput(
            f"“{dataset}” holds another camera's trajectories. In and out differ from view to view, "
            "so make a dataset for each camera."
        )


@transaction.atomic
def request_trajectories(dataset: Dataset, camera: Camera, by: User | None, most: int = USUAL_COUNT) -> Job:
    check_camera(dataset, camera.pk)
    audit.record(by, "added trajectories", dataset, camera=camera.pk, most=most)
    title = f"Add trajectories of {camera} to {dataset}"
    return work.start(COLLECT, dataset, title, by, camera=camera.pk, most=most)
