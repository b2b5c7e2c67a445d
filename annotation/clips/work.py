"""The jobs that work on clips."""

from accounts.models import User
from annotation.datasets import work
from annotation.models import Dataset
from jobs.models import Job

IMPORT, PREPARE, PREPARE_VERDICTS = "import clips", "prepare clips", "cut the clips of verdicts"


def prepare(dataset: Dataset, by: User | None, name: str = PREPARE) -> Job:
    return work.start(name, dataset, f"Prepare the clips of {dataset}", by)
