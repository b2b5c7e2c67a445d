"""The times of frames that were cut from a recording, which follow the recording's."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from annotation.models import Frame
from footage.models import Recording


def set_time(frame: Frame, recording: Recording) -> None:
    if not recording.has_timestamps:
        frame.source_s = round((frame.source_frame or 0) / recording.rate, 6)
    # The start of a recording whose time is not known is only a stand-in.
    frame.taken_at = (
        recording.starts_at + timedelta(seconds=frame.source_s or 0) if recording.time_known else None
    )


def follow_recording(
    instance: Recording, created: bool, update_fields: Collection[str] | None, **_: Any
) -> None:
    """Hears of every save, since a start can become known or unknown without moving."""
    if created or (update_fields and not {"starts_at", "time_source", "rate"} & set(update_fields)):
        return
    frames = list(Frame.objects.filter(recording=instance).only("source_frame", "source_s", "taken_at"))
    before = [(frame.source_s, frame.taken_at) for frame in frames]
    recording = Recording.objects.get(pk=instance.pk) if frames else instance
    for frame in frames:
        set_time(frame, recording)
    if before != [(frame.source_s, frame.taken_at) for frame in frames]:
        Frame.objects.bulk_update(frames, ["source_s", "taken_at"], 500)
