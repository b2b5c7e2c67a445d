"""Putting a recording's files into the storage, and taking them out."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from footage.models import Recording, Upload
from jobs.claims import cancel
from vision.errors import BadInput

RESERVE_BYTES = 500 * 10**6  # The database and the results need room too.


class Movable(File):
    """Django's file storage moves a file that has this method, and copies any other."""

    def temporary_file_path(self) -> str:
        return str(self.file and self.file.name)


def incoming() -> Path:
    """Where files are put together. It is on the storage's disk, so that storing one is a rename."""
    folder = Path(settings.MEDIA_ROOT, "incoming")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def scratch_file(suffix: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=incoming()) as folder:
        yield Path(folder, f"file{suffix}")


def store(path: Path, name: str) -> str:
    """Moves a file of ours into the storage, and returns its name there."""
    with path.open("rb") as file:
        os.fsync(file.fileno())  # The row that names it will outlast a power cut, so the bytes must.
        return default_storage.save(name, Movable(file))


def check_room(needed_bytes: int) -> None:
    free = shutil.disk_usage(incoming()).free - RESERVE_BYTES
    if needed_bytes > free:
        raise BadInput(
            f"The server's disk is too full: {needed_bytes / 1e6:,.0f} MB are needed, and"
            f" {max(free, 0) / 1e6:,.0f} MB are free. Delete recordings, or ask an administrator for room."
        )


def remove_on_commit(*names: str | None) -> None:
    def remove() -> None:
        for name in filter(None, names):
            default_storage.delete(name)

    transaction.on_commit(remove, robust=True)


def remove_folder(folder: str) -> None:
    for name in default_storage.listdir(folder)[1]:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)


def recording_deleted(instance: Recording, **_: Any) -> None:
    if instance.playback_job:
        cancel(instance.playback_job, "The recording was deleted.")
    transaction.on_commit(lambda: remove_folder(instance.folder), robust=True)


def upload_deleted(instance: Upload, **_: Any) -> None:
    part = instance.part  # Django clears the key, which is in the path, before the commit.
    transaction.on_commit(lambda: part.unlink(missing_ok=True), robust=True)
