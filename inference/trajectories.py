"""Copies a camera's tracked trajectories from its analyses into a dataset."""

import gzip
import json
from collections.abc import Iterator
from itertools import islice

from django.core.files.storage import default_storage
from django.db.models import Max

from annotation.datasets.work import dataset_of
from annotation.models import Dataset
from annotation.trajectories.collecting import check_camera
from annotation.trajectories.models import Trajectory as Row
from inference.models import CHUNK_S, Analysis
from jobs.running import Running
from vision.errors import BadInput
from vision.trajectories.counting import FlowCounter
from vision.trajectories.trajectory import Filter, Trajectory

MAX_CHUNKS = 2000  # read by one job, which shares its queue with work that people wait for


def _ended(analysis: Analysis, from_s: float) -> Iterator[list[Trajectory]]:
    """The trajectories that end in each chunk, made as the flow counter makes them."""
    counter, size = FlowCounter(), (analysis.width, analysis.height)
    scale = [side / 1000 for side in size * 2]
    chunks = analysis.chunks.filter(index__gte=from_s // CHUNK_S).exclude(overlay="")
    for pk in chunks.values_list("pk", flat=True):
        # Looked up at the last moment, since a change of scene replaces the files one by one.
        with default_storage.open(chunks.values_list("overlay", flat=True).get(pk=pk)) as file:
            samples = json.loads(gzip.decompress(file.read()))["samples"]
        ended: list[Trajectory] = []
        for sample in samples:
            tracks = [
                (track, [value * by for value, by in zip(box, scale, strict=True)])
                for track, *box in sample["tracks"]
            ]
            ended += counter.follow(sample["t"], tracks, size).values()
        yield ended
    yield list(counter.end().values())


def _new_rows(dataset: Dataset, camera_id: int) -> Iterator[list[Row]]:
    """Each recording goes on from its last trajectory in the dataset, so that nobody is added twice."""
    reached = dict(dataset.trajectories.values_list("source").annotate(Max("starts_s")).order_by())
    analyses = Analysis.objects.filter(camera=camera_id, current=True).exclude(finished_at=None)
    for analysis in analyses.select_related("recording").order_by("-starts_at").iterator():
        if recording := analysis.recording:
            last_s = reached.get(recording.checksum, -1.0)
            origin = {"recording": recording, "recording_name": recording.name, "source": recording.checksum}
            for ended in _ended(analysis, last_s):
                yield [
                    Row(
                        dataset=dataset,
                        camera_id=camera_id,
                        starts_s=one.points[0][0],
                        points=one.points,
                        aspect=one.aspect,
                        **origin,
                    )
                    for one in ended
                    if one.points[0][0] > last_s and Filter().keeps(one)
                ]


def collect(job: Running) -> None:
    dataset, camera_id, most = dataset_of(job), job.args["camera"], job.args["most"]
    if job.checkpoint:  # An attempt may have been lost just after its commit.
        return
    rows: list[Row] = []
    for found in islice(_new_rows(dataset, camera_id), MAX_CHUNKS):
        rows += found
        job.progress(min(len(rows) / most, 1))
        if len(rows) >= most:
            break
    if not rows:
        raise BadInput(
            "The camera's analysed recordings have no new trajectory of someone who walks somewhere. "
            "Analyse a recording in which people pass."
        )
    with job.commit(checkpoint={"added": len(rows[:most])}):
        check_camera(dataset_of(job), camera_id)
        Row.objects.bulk_create(rows[:most])
