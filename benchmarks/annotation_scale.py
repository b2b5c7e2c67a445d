"""Times saving, the queue, the lists and the dashboard over HTTP, on a dataset of 100,000 frames.

python -m benchmarks.annotation_scale [FRAMES]
"""

import os
import random
import sys
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any

import django

from benchmarks.calling import Caller, p95, page_ms
from benchmarks.figures import Figure, report
from benchmarks.product import product

BOXES_A_FRAME = 25  # over all frames, also those that wait
WAITING_SHARE, SUBMITTED_SHARE = 0.2, 0.2
ANNOTATORS = 10
BATCH = 2000


def crowd(rng: random.Random, boxes: int, parts: int = 3) -> dict[str, Any]:
    people = []
    for first in range(0, boxes, parts):
        x, y = round(rng.uniform(0, 640), 2), round(rng.uniform(0, 400), 2)
        marks = {
            "body": [x, y, x + 60, y + 170],
            "head_shoulder": [x, y, x + 60, y + 60],
            "head": [x + 14, y, x + 46, y + 34],
        }
        people.append(
            {"id": f"{rng.getrandbits(48):x}", **dict(list(marks.items())[: min(parts, boxes - first)])}
        )
    return {"people": people}


def fill(count: int) -> int:
    """Makes the dataset, as ten annotators would have left it after a month, and returns its id."""
    from django.utils import timezone

    from accounts.models import User
    from annotation.creating import create_frames
    from annotation.models import Dataset, Frame, Task

    rng, now = random.Random(0), timezone.now()
    users = [User.objects.create_user(f"annotator-{n}", roles=["annotator"]) for n in range(ANNOTATORS)]
    dataset = Dataset.objects.create(name="Scale")
    labelled = round(count * (1 - WAITING_SHARE))
    for start in range(0, count, BATCH):
        numbers = range(start, min(start + BATCH, count))
        frames = [
            Frame(
                name=f"camera-{n // 1000}/{n}.jpg",
                image="frames/none.jpg",
                width=704,
                height=576,
                group=f"camera-{n // 1000}",
                signature=rng.randbytes(768),
                compared=True,
                author=rng.choice(users) if n < labelled else None,
                submitted_at=now - timedelta(days=30) * (1 - n / labelled) if n < labelled else None,
                gold=n < labelled / 2 and n % 100 == 0,
            )
            for n in numbers
        ]
        shares = [count * BOXES_A_FRAME * n // labelled for n in range(start, numbers.stop + 1)]
        labels: list[Any] = [
            crowd(rng, shares[n - start + 1] - shares[n - start]) if n < labelled else None for n in numbers
        ]
        create_frames(dataset, frames, labels)
        Task.objects.bulk_create(
            Task(
                frame=frame,
                dataset=dataset,
                user=frame.author,
                kind=Task.Kind.LABEL,
                state=Task.State.SUBMITTED,
                given_at=frame.submitted_at,
                submitted_at=frame.submitted_at,
                revision=1,
                seconds=rng.uniform(20, 90),
                people_count=frame.people_count,
                agreement=rng.uniform(0.7, 1) if rng.random() < 0.1 else None,
            )
            for frame in frames
            if frame.author and frame.submitted_at
        )
    unreviewed = now - timedelta(days=30) * SUBMITTED_SHARE * count / labelled
    dataset.frames.filter(submitted_at__gt=unreviewed).update(state=Frame.State.SUBMITTED)
    return dataset.pk


def saving(call: Caller, boxes: int, parts: int) -> Figure:
    from vision.labels import clean

    rng = random.Random(boxes)
    task, labels = call("POST", "/api/queue/next/"), clean(crowd(rng, boxes, parts), (704, 576))

    def save() -> float:
        rng.choice(labels["people"])["body"] = [rng.uniform(0, 100), 0, 200, 200]
        body = {"base": task["revision"], "labels": labels, "save_id": str(rng.random()), "seconds": 1}
        task.update(call("PUT", f"/api/tasks/{task['id']}/labels/", **body))
        return call.ms

    return p95(f"Save {boxes:,} boxes of {len(labels['people']):,} people", 50, save)


def labelling_ms(call: Caller) -> float:
    task = call("POST", "/api/queue/next/")
    waited = call.ms
    labels = crowd(random.Random(task["id"]), BOXES_A_FRAME)
    saved = call("PUT", f"/api/tasks/{task['id']}/labels/", base=task["revision"], labels=labels)
    call("POST", f"/api/tasks/{task['id']}/submit/", base=saved["revision"])
    return waited


def reviewing_ms(call: Caller) -> float:
    task = call("POST", "/api/queue/review/")
    waited = call.ms
    call("POST", f"/api/tasks/{task['id']}/accept/", base=task["revision"])
    return waited


def figures(count: int) -> Iterator[Figure]:
    with product() as crowdlens:
        os.environ.update(CROWDLENS_HOME=str(crowdlens.home), DJANGO_SETTINGS_MODULE="portal.settings")
        crowdlens.run("migrate")
        django.setup()
        pk = fill(count)
        with crowdlens.serve() as address:
            annotator, lead = Caller(address, "annotator-0", "annotator"), Caller(address, "lead", "lead")
            held = lead("GET", f"/api/datasets/{pk}/progress/")
            yield Figure("Thousands of frames", held["frames"] / 1000)
            yield Figure("Millions of boxes", held["boxes"] / 1e6)
            yield p95("Next frame to label", 200, partial(labelling_ms, annotator))
            yield p95("Next frame to review", 200, partial(reviewing_ms, lead))
            for name, call, path in (
                ("Annotator's home page", annotator, "/"),
                ("Annotator's start page", annotator, "/labelling/"),
                ("Lead's home page", lead, "/"),
                ("Review queue", lead, "/labelling/review/"),
                (
                    "Review queue of one dataset, last page",
                    lead,
                    f"/labelling/review/?dataset={pk}&page=9999",
                ),
                ("Progress of all datasets", lead, "/labelling/progress/"),
                ("Dashboard", lead, f"/labelling/progress/{pk}/"),
                ("Datasets", lead, "/datasets/"),
                ("Frames of a dataset", lead, f"/datasets/{pk}/"),
                ("Frames of a dataset, last page", lead, f"/datasets/{pk}/?page=99999"),
            ):
                yield p95(name, 200, partial(page_ms, call, path))
            # Last, when the workers have long finished starting.
            for boxes, parts in ((BOXES_A_FRAME, 3), (1000, 3), (1000, 1)):
                yield saving(annotator, boxes, parts)


if __name__ == "__main__":
    report(figures(int(sys.argv[1]) if sys.argv[1:] else 100_000))
