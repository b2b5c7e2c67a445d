"""Storing a plan, so that nothing done to its datasets afterwards can change it."""

import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path, PurePosixPath

import orjson
from django.core.files.storage import default_storage
from django.db import transaction

from footage.models import Camera
from training.snapshots.members import Member
from training.snapshots.models import Entry, Snapshot
from training.snapshots.planning import Plan
from vision.errors import BadInput

ABANDONED_AFTER_S = 24 * 3600


def freeze(plan: Plan, commit: Callable[[], AbstractContextManager[object]] = transaction.atomic) -> Snapshot:
    with frozen(plan) as save, commit():
        return save()


@contextmanager
def frozen(plan: Plan) -> Iterator[Callable[[], Snapshot]]:
    """Does the slow work, and gives the function that writes the rows. An error in the block undoes it."""
    datasets = [{"id": dataset.pk, "name": dataset.name} for dataset in plan.datasets]
    snapshot = Snapshot(material=plan.material, datasets=datasets, counts=plan.counts, notes=plan.notes)
    folder = Path(default_storage.path(snapshot.folder))
    folder.mkdir(mode=0o700, parents=True)
    _remove_abandoned(folder.parent)

    def save() -> Snapshot:
        snapshot.save()
        Entry.objects.bulk_create(entries, 500)
        return snapshot

    try:
        cameras = {
            (site, name): pk for site, name, pk in Camera.objects.values_list("site__name", "name", "pk")
        }
        entries = [
            _entry(snapshot, number, member, cameras.get((member.row.site, member.row.camera)))
            for number, member in enumerate(plan.members)
        ]
        yield save
    except BaseException:
        shutil.rmtree(folder)
        raise


def discard(snapshot: Snapshot) -> None:
    """Raises ProtectedError while a run or an evaluation refers to it."""
    folder = default_storage.path(snapshot.folder)
    snapshot.delete()
    transaction.on_commit(lambda: shutil.rmtree(folder), robust=True)


def _remove_abandoned(folders: Path) -> None:
    """A job that is killed while it freezes leaves files behind, which would outlive their frames."""
    known = {str(token) for token in Snapshot.objects.values_list("token", flat=True)}
    for folder in folders.iterdir():
        with suppress(FileNotFoundError):
            if folder.name not in known and folder.stat().st_mtime < time.time() - ABANDONED_AFTER_S:
                shutil.rmtree(folder)


def _entry(snapshot: Snapshot, number: int, member: Member, camera_id: int | None) -> Entry:
    row = member.row
    file = row.file and f"{snapshot.folder}/{number}{PurePosixPath(row.file).suffix}"
    if file:
        _keep(member, file)
    return Entry(
        snapshot=snapshot,
        part=member.part,
        fold=member.fold,
        source_id=row.id,
        dataset=member.dataset,
        name=row.name,
        file=file,
        checksum=member.checksum,
        group=member.source,
        camera=row.camera,
        camera_id=camera_id,
        packed_label=zlib.compress(orjson.dumps(row.label), 1),
    )


def _keep(member: Member, file: str) -> None:
    """Stored files are never rewritten, so a second name for one is as good as a copy, and takes no room."""
    original, kept = default_storage.path(member.row.file), default_storage.path(file)
    try:
        os.link(original, kept)
    except FileNotFoundError:
        raise BadInput(
            f"The file of “{member.row.name}” in “{member.dataset}” is gone. If it was just deleted, try"
            " again. If not, delete it from the dataset."
        ) from None
    except OSError:  # Some network and removable disks have no links.
        shutil.copyfile(original, kept)
