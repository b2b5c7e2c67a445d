"""A model's files in the storage."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.storage import default_storage

from footage.files import check_room, scratch_file, store
from vision.kinds.stored import SUFFIXES

LEARNED_FILE = "learned.json"


def files_in(folder: Path) -> dict[str, Path]:
    """By their names within the folder."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES and path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


@contextmanager
def copied_to_storage(source: Path) -> Iterator[str]:
    """Gives the name of the copy, which is removed if the block fails."""
    folder, files = f"models/{uuid.uuid4().hex}", files_in(source)
    check_room(sum(path.stat().st_size for path in files.values()))
    try:
        for name, path in files.items():
            with scratch_file(path.suffix) as copy:
                store(shutil.copyfile(path, copy), f"{folder}/{name}")
        yield folder
    except BaseException:
        remove_folder(folder)
        raise


def remove_folder(folder: str) -> None:
    shutil.rmtree(default_storage.path(folder), ignore_errors=True)
