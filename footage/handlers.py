from footage import files
from footage.models import Recording
from jobs.registry import Queue, Running, handler
from vision.errors import BadInput


@handler("footage.prepare", queue=Queue.ANALYSIS)
@handler("footage.prepare_clip", queue=Queue.QUICK)
def prepare(job: Running) -> None:
    """Confirms that browsers can play the original, or makes a copy that they can."""
    from vision.video.browser import make_playable

    this = Recording.objects.filter(pk=job.args["recording"], playback_job=job.id)
    recording = this.first()
    if recording is None:
        raise BadInput("The recording has been deleted, or a later job has taken over.")
    with files.scratch_file(".mp4") as path:
        method = make_playable(
            recording.open(), path, job.progress, lambda: files.check_room(recording.size_bytes)
        )
        job.log(method.value)
        copy = files.store(path, recording.new_file("copy", ".mp4")) if path.exists() else ""
    try:
        with job.commit():
            this.update(copy=copy, playback=Recording.Playback.COPY if copy else Recording.Playback.ORIGINAL)
            files.remove_on_commit(recording.copy.name)
    except BaseException:
        files.remove_on_commit(copy)
        raise
