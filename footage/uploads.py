"""Uploads that arrive in chunks, and go on where they stopped."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from django.utils import timezone

from accounts.models import User
from footage import files
from footage.ingest import add_recording
from footage.models import Camera, Upload
from footage.names import file_name
from vision.errors import BadInput
from vision.video import limits
from vision.video.container import check_start

MAX_CHUNK_BYTES = 16 * 2**20


class WrongOffset(BadInput):
    """The chunk is not the next one. The sender asks how much has arrived, and goes on from there."""


class Refused(BadInput):
    """The file is no acceptable video, and its upload is gone."""


def begin(camera: Camera, by: User, name: str, size_bytes: int, fingerprint: str = "") -> Upload:
    """Starts an upload, or returns the person's unfinished one of the same file."""
    limits.check_bytes(size_bytes)
    same = {"camera": camera, "created_by": by, "name": file_name(name), "size_bytes": size_bytes}
    unfinished = Upload.objects.filter(recording=None, fingerprint=fingerprint, **same)
    if fingerprint and (upload := unfinished.first()):
        return upload
    files.check_room(size_bytes)
    return Upload.objects.create(fingerprint=fingerprint, **same)


def receive(upload: Upload, offset: int, chunk: bytes) -> None:
    """Appends a chunk. The last one makes the recording; a file that is refused takes its upload with it."""
    if upload.recording_id:
        return
    with _locked_part(upload) as part:
        upload.refresh_from_db()
        if upload.recording_id:
            upload.part.unlink(missing_ok=True)
            return
        if offset != upload.received_bytes:
            raise WrongOffset(f"The next chunk starts at byte {upload.received_bytes}, not {offset}.")
        if offset + len(chunk) > upload.size_bytes:
            raise BadInput(f"This is more than the {upload.size_bytes} bytes that were announced.")
        files.check_room(upload.size_bytes - offset)
        part.write(chunk)
        part.flush()
        try:
            if upload.received_bytes == upload.size_bytes:
                upload.recording = add_recording(
                    upload.part, upload.camera, upload.created_by, upload.name, move=True
                )
                upload.part.unlink(missing_ok=True)  # It is still here if the camera had these bytes already.
            elif offset < limits.HEAD_BYTES <= upload.received_bytes:
                check_start(upload.part)
        except BadInput as error:
            upload.delete()
            raise Refused(str(error)) from error
        Upload.objects.filter(pk=upload.pk).update(recording=upload.recording, touched_at=timezone.now())


@contextmanager
def _locked_part(upload: Upload) -> Iterator[BinaryIO]:
    """A sender that timed out repeats its chunk while the first is still being handled."""
    with (files.incoming() / upload.part.name).open("ab") as part:
        fcntl.flock(part, fcntl.LOCK_EX)
        yield part
