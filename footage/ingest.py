"""The one way in for a recording."""

import hashlib
import uuid
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from django.db import transaction

from accounts import audit
from accounts.models import User
from footage import files, signals
from footage.models import Camera, Recording, suffix_of
from footage.names import file_name
from footage.playback import first_state, request_playback
from footage.start_time import entered_instant, metadata_time, place_in_time
from vision.video import Video


def add_recording(
    path: str | Path,
    camera: Camera,
    by: User | None = None,
    name: str | None = None,
    *,
    starts_at: datetime | None = None,
    announce: bool = True,
    move: bool = False,
    video: Video | None = None,
) -> Recording:
    """Stores a video unchanged, or returns the camera's recording that has the same bytes.

    `starts_at` replaces the time that the file states. With `announce` off, no signal is sent and no job is
    queued. `move` lets the file be taken, not copied. `video` is the file, if the caller has opened it.
    """
    video = video or Video(path)
    recording = _described(video, camera, file_name(name or video.path.name), by)
    if starts_at:
        recording.starts_at = entered_instant(starts_at, camera.site.zone)
        recording.time_source = Recording.TimeSource.ENTERED
    suffix = suffix_of(video.path.name)
    with files.scratch_file(suffix) as copy:
        recording.checksum = _checksum(video.path, copy_to=None if move else copy)
        if known := _same_bytes(recording):
            return known
        ours = video.path if move else copy
        recording.size_bytes = ours.stat().st_size
        recording.original = files.store(ours, f"recordings/{uuid.uuid4().hex}/original{suffix}")
    with ExitStack() as undo:
        undo.callback(files.remove_folder, recording.folder)
        with transaction.atomic():
            Camera.objects.select_for_update().get(pk=camera.pk)  # The same file may be arriving twice.
            if known := _same_bytes(recording):
                return known
            if not starts_at:
                place_in_time(recording)
            recording.save()
            audit.record(by, "added recording", recording, camera=camera.name, checksum=recording.checksum)
            if announce:
                _announce(recording, by)
            undo.pop_all()
    return recording


def _described(video: Video, camera: Camera, name: str, by: User | None) -> Recording:
    return Recording(
        camera=camera,
        name=name,
        added_by=by,
        metadata_time=metadata_time(video.metadata),
        codec=video.codec,
        width=video.size[0],
        height=video.size[1],
        pixel_ratio=video.pixel_ratio,
        duration_s=video.duration_s,
        frame_count=video.frame_count,
        rate=video.rate,
        has_timestamps=video.has_timestamps,
        playback=first_state(video, camera),
    )


def _checksum(path: Path, copy_to: Path | None) -> str:
    with path.open("rb") as source:
        if copy_to is None:
            return hashlib.file_digest(source, "sha256").hexdigest()
        files.check_room(path.stat().st_size)
        digest = hashlib.sha256()
        with copy_to.open("wb") as copy:
            while block := source.read(2**20):
                digest.update(block)
                copy.write(block)
        return digest.hexdigest()


def _same_bytes(recording: Recording) -> Recording | None:
    return recording.camera.recordings.filter(checksum=recording.checksum).first()


def _announce(recording: Recording, by: User | None) -> None:
    # Jobs run in order. Nothing can be watched without a needed copy, whereas a check for damage can wait.
    if recording.playback == Recording.Playback.PENDING:
        request_playback(recording, by)
    signals.recording_added.send(Recording, recording=recording, by=by)
    request_playback(recording, by)
