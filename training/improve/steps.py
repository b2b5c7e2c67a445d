"""What a person can start, on the way to a better model for one camera."""

from itertools import count

from django.db import transaction
from django.urls import reverse

from accounts.audit import record
from accounts.models import User
from annotation.datasets.editing import save_dataset
from annotation.models import Dataset, Frame
from footage.models import Camera
from footage.names import name_key
from jobs.models import Job
from jobs.submit import enqueue
from training.improve.models import Improvement
from training.improve.progress import FEWEST_HELD_OUT, Progress
from training.improve.simulated import can_fill
from training.registry.names import free_name
from training.runs.launching import launch
from training.runs.models import Run
from training.runs.orders import Order
from training.snapshots.selection import Selection
from vision.errors import BadInput
from vision.kinds.roles import Role
from vision.starter.models import STARTERS

PICK, FILL, MEASURE = "improve.pick", "improve.fill", "improve.measure"
KIND = "crowdnet"
TRAINING_FRAMES = 20


@transaction.atomic
def pick_frames(camera: Camera, by: User) -> Job:
    """Adds frames to train on. Those that are held out are picked the first time only."""
    progress = _idle(camera)
    if not camera.recordings.exists():
        raise BadInput(f"{camera} has no footage. Upload a recording of it first.")
    improvement = progress.improvement
    if progress.training.dataset is None:
        improvement.training = _dataset(camera, "training", f"Picked to fine-tune a model for {camera}.", by)
    if progress.held_out.dataset is None:
        description = f"They measure the models of {camera}: labelled from nothing, and never trained on."
        improvement.held_out = _dataset(camera, "held out", description, by, held_out=True, gold_percent=0)
    record(by, "picked frames to improve a camera", camera)
    return _start(improvement, PICK, f"Pick frames of {camera}", by, split=Frame.Split.TRAIN)


@transaction.atomic
def fill_labels(camera: Camera, by: User) -> Job:
    improvement = _idle(camera).improvement
    if not can_fill(improvement):
        raise BadInput("The simulator knows only the demo's recording, and no frame of that is waiting.")
    record(by, "filled in the simulator's labels", camera)
    return _start(improvement, FILL, f"Fill in the simulator's labels for {camera}", by)


@transaction.atomic
def measure(camera: Camera, by: User, unreviewed: bool = False) -> Job:
    progress = _idle(camera)
    _check_held_out(progress, unreviewed)
    models = [progress.in_use.pk]
    title = f"Measure {progress.in_use} on {camera}"
    return _start(progress.improvement, MEASURE, title, by, models=models, unreviewed=unreviewed)


@transaction.atomic
def fine_tune(camera: Camera, by: User, quick: bool = False, unreviewed: bool = False) -> Run:
    progress = _idle(camera)
    _check_held_out(progress, unreviewed)
    if (training := progress.training.dataset) is None:
        raise BadInput("There are no frames to train on. Pick some first.")
    if training.frames.filter(split=Frame.Split.TEST).exists():
        raise BadInput(
            f"“{training}” has frames marked for test, but only held-out frames measure a camera."
            " Mark them for training."
        )
    start = progress.in_use.name if progress.in_use.kind == KIND else STARTERS[Role.COUNTER].name
    order = Order(
        KIND,
        progress.improvement.datasets,
        preset="quick" if quick else "fine-tune",
        values={"start": start},
        selection=Selection(test_share=0, unreviewed=unreviewed),
        name=free_name(camera.name),
        camera=camera,
    )
    run = launch(order, by)
    progress.improvement.runs.add(run)
    return run


def _idle(camera: Camera) -> Progress:
    progress = Progress(camera)
    if job := progress.busy_with:
        raise BadInput(f"Wait for “{job}” to end, or cancel it.")
    return progress


def _check_held_out(progress: Progress, unreviewed: bool) -> None:
    held_out = progress.held_out
    if held_out.total < FEWEST_HELD_OUT:
        raise BadInput(f"Measuring takes {FEWEST_HELD_OUT} held-out frames or more. Pick frames first.")
    if held_out.waiting:
        raise BadInput(
            f"{held_out.waiting} of the {held_out.total} held-out frames are still to be labelled."
        )
    if held_out.unreviewed and not unreviewed:
        raise BadInput(
            f"{held_out.unreviewed} of the {held_out.total} held-out frames wait for review. Have them"
            " accepted, or ask for unreviewed labels too."
        )


def _dataset(camera: Camera, purpose: str, description: str, by: User, **settings: int) -> Dataset:
    names = (f"{camera.name[:80]} ({purpose}{f' {number}' if number > 1 else ''})" for number in count(1))
    name = next(name for name in names if not Dataset.with_hidden.filter(key=name_key(name)).exists())
    # At their own size, since the error that matters is the error on the pictures that analysis sees.
    return save_dataset(Dataset(name=name, description=description, keep_size=True, **settings), by)


def _start(improvement: Improvement, name: str, title: str, by: User, **args: object) -> Job:
    camera = improvement.camera_id
    url = reverse("improve:camera", args=[camera])
    improvement.job = job = enqueue(
        name, {"camera": camera, **args}, title=title, url=url, by=by, key=f"improve {camera}"
    )
    improvement.save()
    return job
