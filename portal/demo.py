"""What `serve --demo` starts with: a simulated camera, whose clip a worker analyses, and two datasets."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from footage.cameras import camera_named
from footage.files import scratch_file
from footage.ingest import add_recording
from footage.models import Recording
from footage.scene import save_scene
from training.improve.simulated import CLIP
from vision.errors import BadInput

CAMERA = "Simulated hall"


def prepare_demo() -> Recording:
    """Changes nothing if the demo is there already, so edits to its lines, zones and labels last."""
    from annotation.demo import prepare_datasets

    recording = _recording()
    prepare_datasets(recording)
    return recording


def _recording() -> Recording:
    if known := Recording.objects.filter(camera__simulated=True, name=CLIP).first():
        return known
    from vision.simulation.demo import write_demo

    with scratch_file(".mp4") as path:
        truth = write_demo(path)
        with transaction.atomic():
            camera = camera_named(CAMERA, simulated=True)
            if not camera.simulated:
                raise BadInput(
                    f"The demo needs the name “{CAMERA}”, which a real camera has. Rename that one."
                )
            if not camera.scene_revision:
                line = {"name": "Middle of the hall", "points": [truth.line[:2], truth.line[2:]]}
                save_scene(camera, lines=[line], zones=[{"name": "Waiting area", "points": truth.zone}])
            starts_at = timezone.now().replace(second=0, microsecond=0) - timedelta(minutes=1)
            return add_recording(path, camera, name=CLIP, starts_at=starts_at, move=True)
