"""Which file a browser gets for a recording, and the job that prepares it."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from django.db import transaction
from django.urls import reverse

from accounts.models import User
from footage import files
from footage.models import Camera, Recording
from jobs.claims import cancel
from jobs.models import Job
from jobs.submit import enqueue

if TYPE_CHECKING:
    from vision.video import Video

State = Recording.Playback
QUICK_UP_TO_PIXELS = 704 * 576 * 25 * 120  # A few seconds of work, which need not wait behind an analysis.


@dataclass(frozen=True)
class Playback:
    url: str | None  # None while a copy is being made.
    final: bool  # Until then `url` may change: an original that proves damaged is replaced by a copy.
    job: Job | None

    @property
    def ready(self) -> bool:
        return self.url is not None


def playback_of(recording: Recording) -> Playback:
    """What to play. If the recording was added with no job to prepare it, this queues one."""
    request_playback(recording)
    url = f"{reverse('footage:api_video', args=[recording.pk])}?file={file_tag(recording)}"
    final = recording.playback in (State.ORIGINAL, State.COPY)
    return Playback(
        None if recording.playback == State.PENDING else url, final, None if final else recording.playback_job
    )


def file_tag(recording: Recording) -> str:
    """Part of the address, so that a player's ranges never come from two different files."""
    return PurePosixPath(recording.copy.name or "original").stem


def first_state(video: "Video", camera: Camera) -> State:
    from vision.video.browser import may_play_as_is

    return State.UNCHECKED if not camera.deinterlace and may_play_as_is(video) else State.PENDING


def request_playback(recording: Recording, by: User | None = None) -> None:
    if recording.playback_job_id or recording.playback in (State.ORIGINAL, State.COPY):
        return
    quick = recording.width * recording.height * recording.frame_count <= QUICK_UP_TO_PIXELS
    with transaction.atomic():
        recording.refresh_from_db(
            fields=["playback", "playback_job"], from_queryset=Recording.objects.select_for_update()
        )
        if recording.playback_job is None:
            recording.playback_job = enqueue(
                "footage.prepare_clip" if quick else "footage.prepare",
                {"recording": recording.pk},
                title=f"Prepare {recording.name} for playback",
                url=recording.get_absolute_url(),
                by=by,
            )
            recording.save(update_fields=["playback_job"])


def forget_playback(recording: Recording) -> None:
    """Drops what was made from the frames, after a change to how they are decoded."""
    if recording.playback_job:
        cancel(recording.playback_job, "The recording's settings changed.")
    files.remove_on_commit(recording.copy.name, recording.picture.name)
    recording.playback, recording.playback_job, recording.copy, recording.picture = (
        State.PENDING,
        None,
        "",
        "",
    )
    recording.save(update_fields=["playback", "playback_job", "copy", "picture"])
