"""Exports: asked for, and written by a job to the storage or to where a command says."""

import errno
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.captions.rows import captioned, captioned_frames
from annotation.models import Dataset, Frame
from annotation.transfer.models import EXPORT, Export
from annotation.usable import labelled_frames
from footage import files
from footage.models import Recording
from jobs.running import Running
from jobs.submit import enqueue, run_now
from vision.errors import BadInput
from vision.formats.exporting import write_zip
from vision.formats.table import WRITTEN, format_named
from vision.formats.writing import Item
from vision.labels import no_labels


@transaction.atomic
def start(dataset: Dataset, format: str, by: User) -> Export:
    row = _create(dataset, format, by)
    row.job = enqueue(**_job_for(row))
    row.save()
    return row


def export_now(dataset: Dataset, format: str, out: Path) -> dict[str, Any]:
    """For the command. A zip that is there already is replaced, and only once the new one is whole."""
    if out.is_dir():
        raise BadInput(f"{out} is a folder. Name the zip to write, such as {out / 'labels.zip'}.")
    if out.exists() and (not out.is_file() or (out.stat().st_size and out.suffix.lower() != ".zip")):
        raise BadInput(f"{out} exists and is not named as a zip, so it is not replaced.")
    row = _create(dataset, format, None, out.resolve().as_uri())
    try:
        run_now(**_job_for(row))
        row.refresh_from_db()
    finally:
        row.delete()
    return dict(row.report or {})


def run_export(job: Running) -> None:
    row = Export.objects.filter(pk=job.args["export"], dataset__hidden=False).first()
    if row is None:
        raise BadInput("The export is no longer wanted.")
    if row.path:
        _write_beside(row.local_path, row, job)
    else:
        with files.scratch_file(".zip") as path:
            _write(path, row, job)
            row.file = files.store(path, f"exports/{row.pk}.zip")
    try:
        with job.commit():
            row.save(update_fields=["report", "file"])
    except BaseException:
        files.remove_on_commit(row.file)
        raise


def _write_beside(out: Path, row: Export, job: Running) -> None:
    part = out.with_name(f".{secrets.token_hex(4)}.part")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            _write(part, row, job)
            part.replace(out)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        cause = "a file is in the way" if error.errno == errno.EEXIST else error.strerror
        raise BadInput(f"{out} cannot be written: {cause}.") from None


def _write(path: Path, row: Export, job: Running) -> None:
    items = list((_captioned_items if WRITTEN[row.format].of_captions else _items)(row.dataset))
    names = {item.image: item.name for item in items}

    def read_image(image: str) -> bytes:
        try:
            with default_storage.open(image) as file:
                return bytes(file.read())
        except FileNotFoundError:
            raise BadInput(f"The image of {names[image]} is gone. Delete the frame, or restore it.") from None

    with path.open("wb") as file:
        report = write_zip(file, WRITTEN[row.format], items, read_image, job.progress)
    if not report["frames"]:
        holding = " or ".join(
            name for name, format in WRITTEN.items() if not (format.lacks or format.of_captions)
        )
        raise BadInput(f"{WRITTEN[row.format].title} holds none of these labels. Head points need {holding}.")
    unfinished = row.dataset.frames.count() - len(items)
    row.report = {
        "dataset": row.dataset.name,
        **report,
        "unfinished": unfinished,
        "bytes": path.stat().st_size,
    }


def _items(dataset: Dataset) -> Iterator[Item]:
    rates = dict(Recording.objects.filter(frames__dataset=dataset).distinct().values_list("pk", "rate"))
    for frame, labels in labelled_frames(dataset):
        sequence = frame.group or frame.recording_name or "sequence"
        rate = rates.get(frame.recording_id or 0, Item.rate)
        yield Item(
            frame.name, str(frame.image), frame.size, labels, frame.split, sequence, frame.source_frame, rate
        )


def _captioned_items(dataset: Dataset) -> Iterator[Item]:
    for frame, label, standing in captioned_frames(dataset):
        if standing != "model":
            yield Item(
                frame.name, str(frame.image), frame.size, no_labels(), frame.split, captions=label["captions"]
            )


def _create(dataset: Dataset, format: str, by: User | None, path: str = "") -> Export:
    dataset.check_holds(Dataset.Holds.FRAMES)
    name = format_named(format, WRITTEN).name
    if WRITTEN[name].of_captions:
        if not captioned(dataset).exists():
            raise BadInput(f"“{dataset}” has no captions that a person wrote or accepted.")
    elif not Frame.objects.labelled().filter(dataset=dataset).exists():
        raise BadInput(f"“{dataset}” has no labelled frames. Proposals count once a person accepts them.")
    audit.record(by, "exported labels", dataset, format=name)
    return Export.objects.create(dataset=dataset, format=name, created_by=by, path=path)


def _job_for(row: Export) -> dict[str, Any]:
    args = {"export": str(row.pk), "dataset": row.dataset_id}
    title = f"Export {row.dataset} as {WRITTEN[row.format].title}"
    return {"name": EXPORT, "args": args, "title": title, "url": row.get_absolute_url(), "by": row.created_by}
