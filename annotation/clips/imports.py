"""Starting an import of clips, from an upload or from the command."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.clips import work
from annotation.clips.classes import checked_map
from annotation.clips.layout import is_video
from annotation.clips.models import ClipImport
from annotation.datasets import uploads
from annotation.datasets import work as dataset_work
from annotation.models import Dataset
from footage.names import name_key, tidy
from jobs.submit import run_now
from vision.errors import BadInput
from vision.formats.archive import is_image, open_archive

MAX_NAME_LENGTH = 100
LABEL_SUFFIXES = (".json", ".xml", ".txt", ".mat", ".odgt")


@transaction.atomic
def start(row: ClipImport, by: User, map: dict[str, str] | None = None) -> None:
    row.refresh_from_db(from_queryset=ClipImport.objects.select_for_update())
    if not uploads.is_open(row):
        return
    assert row.dataset
    uploads.staged_bytes(row)
    row.map |= checked_map((map or {}).items())
    audit.record(by, "imported clips", row.dataset)
    title, url = f"Import clips into {row.dataset}", row.get_absolute_url()
    row.job, row.unknown = dataset_work.start(work.IMPORT, row.dataset, title, by, url, row=str(row.pk)), []
    row.save()


def holds_clips(path: Path, dataset_name: str) -> bool:
    """Whether these are clips. Frames' labels may have a video beside them, and clips a picture of each."""
    if Dataset.objects.filter(key=name_key(dataset_name), holds=Dataset.Holds.CLIPS).exists():
        return True
    with open_archive(path) as archive:
        names = [archive.only] if archive.only else archive.names
    labels = sum(name.lower().endswith(LABEL_SUFFIXES) for name in names)
    videos = sum(map(is_video, names))
    return videos > labels and videos >= sum(map(is_image, names))


def import_now(
    path: Path, dataset_name: str, tables: Sequence[Path], map: Iterable[tuple[str, str]], preview: bool
) -> ClipImport:
    name = tidy(dataset_name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise BadInput(f"A dataset needs a name of 1 to {MAX_NAME_LENGTH} characters.")
    row = ClipImport.objects.create(map=checked_map(map))
    paths = [str(one.absolute()) for one in (path, *tables)]
    args = {"row": str(row.pk), "paths": paths, "dataset_name": name, "preview": preview}
    try:
        run_now(
            work.IMPORT, args, title=f"Import clips into {name}", key=f"{work.IMPORT} {name_key(name)}"[:200]
        )
        return ClipImport.objects.get(pk=row.pk)
    finally:
        ClipImport.objects.filter(pk=row.pk, dataset=None).delete()
