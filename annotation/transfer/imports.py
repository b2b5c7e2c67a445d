"""An import's steps: announced, sent in chunks, previewed and started. Its jobs do the reading."""

import fcntl
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from django.db import transaction

from accounts.models import User
from annotation.models import Dataset
from annotation.transfer.models import IMPORT, PREVIEW, Import
from footage.files import check_room, incoming
from footage.names import file_name, name_key, tidy
from footage.uploads import WrongOffset
from jobs.claims import cancel
from jobs.models import Job
from jobs.running import Running
from jobs.submit import enqueue, run_now
from jobs.sweep import requeue_silent
from vision.errors import BadInput
from vision.formats.archive import MAX_TOTAL_BYTES, Archive, open_archive
from vision.formats.classes import checked_map
from vision.formats.table import format_named

MAX_NAME_LENGTH = 100


def begin(by: User | None, name: str, dataset_name: str, size_bytes: int = 0, **options: Any) -> Import:
    row = Import(created_by=by, name=file_name(name), size_bytes=size_bytes, dataset_name=tidy(dataset_name))
    if not 0 < len(row.dataset_name) <= MAX_NAME_LENGTH:
        raise BadInput(f"A dataset needs a name of 1 to {MAX_NAME_LENGTH} characters.")
    if size_bytes > MAX_TOTAL_BYTES:
        raise BadInput(f"{row.name} is over the limit of {MAX_TOTAL_BYTES // 10**9} GB.")
    check_room(size_bytes)
    _choose(row, **options)
    row.dataset = dataset_for(row)
    row.save()
    return row


def receive(row: Import, offset: int, chunk: bytes) -> None:
    """Writes a chunk, which may be sent again. The last one starts the preview, or the import itself."""
    if row.job_id:
        return
    with (incoming() / row.part.name).open("ab") as part:
        fcntl.flock(part, fcntl.LOCK_EX)  # A sender that timed out repeats its chunk.
        row.refresh_from_db()
        if row.job_id:
            return
        if offset > row.received_bytes:
            raise WrongOffset(f"The next chunk starts at byte {row.received_bytes}, not {offset}.")
        if offset + len(chunk) > row.size_bytes:
            raise BadInput(f"This is more than the {row.size_bytes} bytes that were announced.")
        check_room(row.size_bytes - offset)
        part.truncate(offset)
        part.write(chunk)
        part.flush()
        if row.received_bytes == row.size_bytes:
            _queue(row)


@transaction.atomic
def go_on(row: Import, by: User, **options: Any) -> None:
    """Previews again or, with `started`, imports. A second click adds no second job."""
    row.refresh_from_db(from_queryset=Import.objects.select_for_update())
    if row.state in ("importing", "done"):
        return
    if row.state == "uploading":
        raise BadInput(f"Only {row.received_bytes} of the file's {row.size_bytes} bytes have arrived.")
    if row.path or not row.part.exists():
        raise BadInput("The file is no longer here: an upload is kept for a day. Upload it again.")
    if row.job:
        cancel(row.job)
    row.created_by = by
    if "format" in options:
        row.preview = None
    _choose(row, **options)
    _queue(row)


def import_now(path: Path, dataset_name: str, **options: Any) -> Import:
    requeue_silent()  # What a killed command left is cleared once its job is known to be dead.
    row = begin(None, path.resolve().name or "/", dataset_name, **options)
    row.path = path.absolute().as_uri()
    row.save()
    run_now(**_job_for(row))
    row.refresh_from_db()
    return row


@transaction.atomic
def give_up(row: Import) -> None:
    """What it has imported stays."""
    if row.job:
        cancel(row.job, "The import was given up.")
    row.delete()


def import_of(job: Running) -> Import:
    row = Import.objects.filter(pk=job.args["import"]).select_related("dataset", "created_by").first()
    if row is None:
        raise BadInput("The import has been given up.")
    if row.path and row.report is None and Job.objects.filter(pk=job.id, attempt__gt=1).exists():
        # A worker must not bring it in days later, over whatever has been labelled since.
        row.delete()
        raise BadInput("The command was stopped, and imported nothing. Run it again.")
    if row.job_id not in (None, job.id):
        raise BadInput("A later job has taken this import over.")
    if row.job_id is None:  # A command's job runs as it is made.
        Import.objects.filter(pk=row.pk).update(job=job.id)
    return row


def dataset_for(row: Import) -> Dataset | None:
    found = {"pk": row.dataset_id} if row.dataset_id else {"key": name_key(row.dataset_name)}
    dataset = Dataset.objects.filter(**found).first()
    if row.dataset_id and dataset is None:
        raise BadInput("The dataset has been deleted.")
    if dataset:
        dataset.check_holds(Dataset.Holds.FRAMES)
        if dataset.held_out and row.model:
            raise BadInput(f"“{dataset}” measures models, so it takes no labels that a model made.")
    return dataset


def opened(row: Import) -> AbstractContextManager[Archive]:
    return open_archive(row.local_path) if row.path else open_archive(row.part, row.name)


def _choose(
    row: Import, map: Mapping[str, str] | None = None, format: str | None = None, **more: Any
) -> None:
    if map is not None:
        row.map = checked_map(map.items())
    if format is not None:
        row.format = format and ((chosen := format_named(format)).read_as or chosen.name)
    for field, value in more.items():
        setattr(row, field, value)
    row.model = tidy(row.model)[:MAX_NAME_LENGTH]


@transaction.atomic
def _queue(row: Import) -> None:
    row.job = enqueue(**_job_for(row))
    row.save()


def _job_for(row: Import) -> dict[str, Any]:
    args = {"import": str(row.pk), **({"dataset": row.dataset_id} if row.dataset_id else {})}
    shared = {"args": args, "url": row.get_absolute_url(), "by": row.created_by}
    if not row.started:
        return {**shared, "name": PREVIEW, "title": f"Preview {row.name}"}
    key = f"{IMPORT} {name_key(row.dataset_name)}"[:200]
    return {**shared, "name": IMPORT, "title": f"Import {row.name} into {row.dataset_name}", "key": key}
