"""Flows that cross packages: what changes to footage do to results."""

from typing import Any

from django.db.models.signals import post_delete, pre_delete
from django.dispatch import Signal

from footage import signals
from footage.models import Recording
from inference import changes
from inference.analyses import start_analysis
from inference.models import Analysis

FLOWS: list[tuple[Signal, type | None, Any]] = [
    (signals.recording_added, None, lambda recording, by, **_: start_analysis(recording, by)),
    (signals.recording_moved, None, lambda recording, by, **_: changes.request_refresh(recording.camera, by)),
    (signals.decoding_changed, None, lambda recording, by, **_: changes.redecode(recording, by)),
    (signals.scene_changed, None, lambda camera, by, **_: changes.apply_scene(camera, by)),
    (pre_delete, Recording, lambda instance, **_: changes.outlive(instance)),
    (post_delete, Analysis, lambda instance, **_: changes.remove_files(instance)),
]


def connect() -> None:
    for signal, sender, receiver in FLOWS:
        signal.connect(receiver, sender)
