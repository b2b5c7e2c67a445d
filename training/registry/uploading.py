"""Taking in a bundle. The web process only reads its manifest; a job checks and tries the rest."""

import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from accounts.models import User
from footage.files import check_room, incoming, scratch_file, store
from footage.names import file_name
from jobs.models import Job
from jobs.registry import Running
from jobs.submit import enqueue, run_now
from training.registry import bundles, registering
from training.registry.handlers import UPLOAD
from training.registry.models import Model
from training.registry.names import check_name
from vision.errors import BadInput

WAITING = "models/waiting"
KEPT_FOR = timedelta(days=1)  # the bundle of a job that was cancelled, and may be retried
TRIAL_S = 180


def upload(file: UploadedFile, name: str, by: User) -> Job:
    title, size_bytes = file_name(file.name or ""), file.size or 0
    if size_bytes > bundles.MAX_BUNDLE_BYTES:
        raise BadInput(
            f"{title} is over the limit of {bundles.MAX_BUNDLE_BYTES // 10**6} MB for an upload."
            " Use `crowdlens import_model` on the server."
        )
    if name:
        check_name(name)
    check_room(size_bytes)
    _remove_forgotten()
    with scratch_file(".zip") as path:
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
        bundles.read_manifest(path, title)
        waiting = store(path, f"{WAITING}/{uuid.uuid4().hex}.zip")
    return enqueue(UPLOAD, {"file": waiting, "title": title, "name": name}, title=f"Check {title}", by=by)


def import_now(path: Path, name: str) -> Model:
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")
    if name:
        check_name(name)
    title = file_name(path.name)
    job = run_now(UPLOAD, {"path": str(path.resolve()), "title": title, "name": name}, title=f"Check {title}")
    assert job.checkpoint
    return Model.objects.get(pk=job.checkpoint["model"])


def perform(job: Running) -> None:
    if "path" in job.args:
        _take_in(job, Path(job.args["path"]))
        return
    waiting = job.args["file"]
    if job.checkpoint is None:
        if not default_storage.exists(waiting):
            raise BadInput(f"{job.args['title']} is no longer kept. Upload it again.")
        try:
            _take_in(job, Path(default_storage.path(waiting)))
        except BadInput:
            default_storage.delete(waiting)
            raise
    default_storage.delete(waiting)


def _take_in(job: Running, bundle: Path) -> None:
    title, row = job.args["title"], Job.objects.filter(pk=job.id)
    with tempfile.TemporaryDirectory(dir=incoming()) as scratch:
        manifest = bundles.unpack(bundle, title, Path(scratch))
        job.log("Every file matches its checksum.")
        job.progress(0.3)
        if fault := _fault_in(manifest.kind, Path(scratch)):
            raise BadInput(f"The model in {title} cannot be used: {fault.rstrip('.')}. {bundles.ADVICE}")
        job.log("The model loads and runs.")
        with registering.kept(Path(scratch), manifest.kind) as files, job.commit():
            model = registering.register(
                files,
                name=job.args["name"] or manifest.name,
                checksums=manifest.learned,
                by=row.get().created_by,
                origin=Model.Origin.UPLOADED,
                foreign_ancestors=[ancestor.model_dump() for ancestor in manifest.ancestors],
                **manifest.model_dump(
                    include={"description", "parameters", "facts", "per_camera", "research_only"}
                ),
            )
            with job.commit(checkpoint={"model": model.pk}):
                row.update(url=model.get_absolute_url())


def _fault_in(kind: str, folder: Path) -> str:
    """In a process of its own, since a bad graph may crash or never end."""
    command = [sys.executable, "-m", "training.registry.trial", kind, str(folder)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=TRIAL_S)
    except subprocess.TimeoutExpired:
        return f"it gave no answer in {TRIAL_S} seconds"
    return (
        "" if done.returncode == 0 else " ".join(done.stdout.split())[:300] or "it crashed when it was tried"
    )


def _remove_forgotten() -> None:
    wanted = set(Job.objects.filter(name=UPLOAD).unfinished().values_list("args__file", flat=True))
    with suppress(FileNotFoundError):
        for name in {f"{WAITING}/{file}" for file in default_storage.listdir(WAITING)[1]} - wanted:
            if default_storage.get_modified_time(name) < timezone.now() - KEPT_FOR:
                default_storage.delete(name)
