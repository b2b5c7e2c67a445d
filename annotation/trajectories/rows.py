import hashlib
import json
from collections.abc import Iterator

from annotation.models import Dataset
from annotation.rows import Row
from annotation.trajectories.models import Trajectory


def rows(dataset: Dataset) -> Iterator[Row]:
    marked = Trajectory.objects.filter(dataset=dataset).marked().select_related("camera__site")
    for row in marked.order_by("source", "starts_s", "pk"):
        yield Row(
            id=row.pk,
            name=row.name,
            file="",
            checksum=hashlib.sha256(json.dumps([row.source, row.points]).encode()).hexdigest(),
            label=row.path.label(row.direction),
            split=row.split,
            camera=row.camera.name if row.camera else "",
            site=row.camera.site.name if row.camera else "",
            recording=row.source,
            time=row.starts_s,
            stratum=row.direction,
        )
