"""The files of an upload, while they arrive. On disk each goes by a hash, never by its own name."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Protocol

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.datasets import work
from annotation.datasets.models import StillUpload
from footage.files import check_room, incoming
from footage.names import tidy
from jobs.models import Job
from vision.errors import BadInput

MAX_FILE_BYTES = 50 * 10**9
QUICK_BYTES = 200 * 10**6  # Less than this takes seconds, and need not wait behind analyses.
OPTIONS = ["camera_name", "folders_are_cameras", "date_order"]
COUNTS = ["added", "with_camera", "with_time", "updated", "skipped", "near_duplicates"]


class Staged(Protocol):
    """An upload of stills or of clips."""

    @property
    def folder(self) -> Path: ...

    @property
    def job(self) -> Job | None: ...


def is_open(upload: Staged) -> bool:
    """Whether files and options can change: before the job, and after one that did not finish."""
    return upload.job is None or upload.job.can_retry


def receive(upload: Staged, name: str, size_bytes: int, offset: int, chunk: bytes) -> None:
    """Writes a chunk, which may be sent again. A whole file replaces an earlier one of its name."""
    name, path = _place(upload, name)
    if size_bytes > MAX_FILE_BYTES:
        raise BadInput(f"{name} is over the limit of {MAX_FILE_BYTES // 10**9} GB.")
    if offset + len(chunk) > size_bytes:
        raise BadInput(f"This is more than the {size_bytes} bytes that were announced.")
    part = path.with_suffix(".part")
    if offset and not part.exists() and path.exists() and path.stat().st_size == size_bytes:
        return  # The reply to the last chunk was lost.
    check_room(size_bytes - offset)
    upload.folder.mkdir(mode=0o700, exist_ok=True)
    with part.open("ab") as file:
        if offset > file.tell():
            raise BadInput(f"The next chunk of {name} starts at byte {file.tell()}, not {offset}.")
        file.truncate(offset)
        file.write(chunk)
    path.with_suffix(".name").write_text(name, "utf-8")
    if offset + len(chunk) == size_bytes:
        part.replace(path)


def receive_whole(upload: Staged, files: Iterable[UploadedFile]) -> None:
    seen: Counter[str] = Counter()
    for file in files:
        name = PurePosixPath(tidy(file.name or ""))
        seen[name.name] += 1
        unique = name.name if seen[name.name] == 1 else f"{name.stem} ({seen[name.name]}){name.suffix}"
        offset = 0
        for chunk in file.chunks(2**23) if file.size else [b""]:
            receive(upload, unique, file.size or 0, offset, chunk)
            offset += len(chunk)


def remove(upload: Staged, name: str) -> None:
    path = _place(upload, name)[1]
    for suffix in (".name", ".part", ""):
        path.with_suffix(suffix).unlink(missing_ok=True)


def files_of(upload: Staged) -> dict[str, Path]:
    """By name. The path does not exist for a file that has not arrived in full."""
    return {note.read_text("utf-8"): note.with_suffix("") for note in upload.folder.glob("*.name")}


def staged_bytes(upload: Staged) -> int:
    """Asked as the upload starts, which keeps its files for another day."""
    size_bytes = sum(path.stat().st_size for path in upload.folder.glob("*"))
    if not size_bytes:
        raise BadInput("This upload has no files. They are kept for a day after the last one came.")
    upload.folder.touch()
    return size_bytes


@transaction.atomic
def start(upload: StillUpload, by: User) -> Job:
    upload.refresh_from_db(fields=["job"], from_queryset=StillUpload.objects.select_for_update())
    if upload.job and not is_open(upload):
        return upload.job
    size_bytes = staged_bytes(upload)
    audit.record(by, "added stills", upload.dataset)
    upload.remarks.all().delete()
    vars(upload).update(dict.fromkeys(COUNTS, 0))
    name = work.ADD_FEW_STILLS if size_bytes < QUICK_BYTES else work.ADD_STILLS
    title, url = f"Add stills to {upload.dataset}", upload.get_absolute_url()
    upload.job = job = work.start(name, upload.dataset, title, by, url, upload=str(upload.pk))
    upload.save()
    return job


def discard_files(upload: Staged) -> None:
    folder = upload.folder  # Django clears the key, which is in the path, before the commit.
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))


def _place(upload: Staged, name: str) -> tuple[str, Path]:
    if not is_open(upload):
        raise BadInput("This upload has been started, so its files cannot change. Make a new one.")
    parts = [part for part in tidy(name).replace("\\", "/").split("/") if part not in ("", ".")]
    if not parts or ".." in parts:
        raise BadInput(f"“{name}” is not the name of a file inside the upload.")
    name = "/".join(parts)
    return name, incoming() / upload.folder.name / hashlib.sha256(name.encode()).hexdigest()
