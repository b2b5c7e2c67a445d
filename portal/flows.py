"""Flows that cross packages: what changes to footage and models do to results and their review."""

from typing import Any

from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import Signal

from accounts.models import User
from footage import signals
from footage.files import remove_on_commit
from footage.models import Camera, Recording, Site
from inference import changes, incidents
from inference.analyses import analyse_again, start_analysis
from inference.models import Analysis
from inference.peaks import busiest_minutes
from inference.rollups.hours import follow_clock
from jobs.sweep import swept
from review.incidents import thumbnails
from review.incidents.anchors import follow_recording
from review.incidents.models import Thumbnail
from training.improve.signals import peaks_wanted
from training.registry.signals import reanalysis_wanted


def _reanalyse(recordings: list[Recording], by: User | None, **_: Any) -> None:
    for recording in recordings:
        analyse_again(recording, by)


def _keep_thumbnails(instance: Recording, origin: object, **_: Any) -> None:
    # When the camera goes, its incidents go too.
    if getattr(origin, "model", type(origin)) is Recording:
        thumbnails.take_before_deletion(instance)


FLOWS: list[tuple[Signal, type | None, Any]] = [
    (signals.recording_added, None, lambda recording, by, **_: start_analysis(recording, by)),
    (signals.recording_added, None, lambda recording, **_: thumbnails.try_again(recording)),
    (signals.recording_moved, None, lambda recording, by, **_: changes.request_refresh(recording.camera, by)),
    (signals.recording_moved, None, lambda recording, **_: follow_recording(recording)),
    (signals.decoding_changed, None, lambda recording, by, **_: changes.redecode(recording, by)),
    (signals.scene_changed, None, lambda camera, by, **_: changes.apply_scene(camera, by)),
    (signals.names_changed, None, lambda camera, **_: incidents.retell(camera)),
    (reanalysis_wanted, None, _reanalyse),
    (peaks_wanted, None, lambda camera, count, **_: busiest_minutes(camera, count)),
    (swept, None, lambda **_: thumbnails.request_thumbnails()),
    (post_save, Site, lambda instance, **_: follow_clock(instance.cameras.all())),
    (post_save, Camera, lambda instance, **_: follow_clock([instance])),
    (pre_delete, Recording, lambda instance, **_: changes.outlive(instance)),
    (pre_delete, Recording, _keep_thumbnails),
    (post_delete, Analysis, lambda instance, **_: changes.remove_files(instance)),
    (post_delete, Thumbnail, lambda instance, **_: remove_on_commit(instance.image)),
]


def connect() -> None:
    for signal, sender, receiver in FLOWS:
        signal.connect(receiver, sender)
