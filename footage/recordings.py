"""Changes to a recording's time and to how it is decoded."""

from datetime import datetime

from django.db import transaction

from accounts import audit
from accounts.models import User
from footage import signals
from footage.models import Camera, Recording
from footage.playback import forget_playback
from footage.start_time import entered_instant, place_in_time
from vision.errors import BadInput


@transaction.atomic
def set_start(recording: Recording, moment: datetime | None, by: User | None) -> None:
    """`moment` is the true time, in the site's zone unless it has an offset. None goes back to the file's."""
    recording.refresh_from_db(fields=["starts_at"])
    previous = recording.starts_at
    if moment is None:
        place_in_time(recording)
    else:
        recording.starts_at = entered_instant(moment, recording.camera.site.zone)
        recording.time_source = Recording.TimeSource.ENTERED
    times = {"before": previous.isoformat(), "after": recording.starts_at.isoformat()}
    audit.record(by, "changed start time", recording, **times)
    _save_start(recording, previous, by)


def reread_starts(camera: Camera, by: User | None) -> None:
    """Applies the camera's present zone and clock correction to the times that came from files."""
    for recording in camera.recordings.exclude(time_source=Recording.TimeSource.ENTERED).reverse():
        previous = recording.starts_at
        place_in_time(recording)
        _save_start(recording, previous, by)


@transaction.atomic
def set_rate(recording: Recording, rate: float, by: User | None) -> None:
    from vision.video import limits

    if rate == recording.rate:
        return
    if recording.has_timestamps:
        raise BadInput("This recording has timestamps of its own, so its frame rate cannot be set.")
    limits.check_rate(rate)
    limits.check_duration(recording.frame_count / rate)
    audit.record(by, "changed frame rate", recording, before=recording.rate, after=rate)
    recording.rate, recording.duration_s = rate, round(recording.frame_count / rate, 6)
    recording.save(update_fields=["rate", "duration_s"])
    redecode(recording, by)


def redecode(recording: Recording, by: User | None) -> None:
    forget_playback(recording)
    signals.decoding_changed.send(Recording, recording=recording, by=by)


def _save_start(recording: Recording, previous: datetime, by: User | None) -> None:
    recording.save(update_fields=["starts_at", "time_source"])
    if recording.starts_at != previous:
        signals.recording_moved.send(Recording, recording=recording, previous=previous, by=by)
