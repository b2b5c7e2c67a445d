"""The job that cuts a dataset's new clips from their recordings, and makes the copies that browsers play."""

from django.core.files.storage import default_storage

from annotation.clips import files
from annotation.clips.models import Clip
from annotation.datasets.work import dataset_of
from jobs.running import Running
from vision.errors import BadInput


def prepare(job: Running) -> None:
    wanted = Clip.objects.filter(dataset=dataset_of(job), playable="")
    ids, failures = list(wanted.order_by("file", "pk").values_list("pk", flat=True)), []
    for done, pk in enumerate(ids):
        job.progress(done / len(ids))
        if clip := wanted.select_related("recording__camera").filter(pk=pk).first():
            try:
                _prepare(job, clip)
            except BadInput as problem:
                failures.append(f"{clip}: {problem}")
                with job.commit():
                    job.log(failures[-1])
                    Clip.objects.filter(pk=pk, file="").delete()
    if failures:
        raise BadInput(f"{len(failures):,} of {len(ids):,} clips could not be made. {failures[0]}")


def _prepare(job: Running, clip: Clip) -> None:
    had = clip.file, clip.picture
    if clip.file:
        clip.playable = files.playable_copy(clip)
    elif clip.recording:
        files.cut(clip, clip.recording)
    else:
        raise BadInput("Its recording was deleted first.")
    made = {name: getattr(clip, name) for name in ("file", "playable", "picture", "checksum", "duration_s")}
    kept = False
    try:
        with job.commit():
            # Its label may have changed meanwhile, and another job may have got here first.
            kept = bool(Clip.objects.filter(pk=clip.pk, playable="").update(**made))
    finally:
        for name in set() if kept else {clip.file, clip.playable, clip.picture} - set(had):
            default_storage.delete(name)
