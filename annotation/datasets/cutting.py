"""The job that cuts frames from recordings. It resumes by passing over what the dataset has."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePosixPath

from annotation.creating import create_frames
from annotation.datasets import work
from annotation.datasets.duplicates import flag_near_duplicates
from annotation.datasets.images import checksum_of, folder_of, store_image
from annotation.datasets.timing import set_time
from annotation.datasets.work import Picked
from annotation.models import Dataset, Frame
from footage.files import check_room
from footage.models import Recording
from footage.names import name_key
from jobs.running import Running
from vision.arrays import Image
from vision.errors import BadInput
from vision.frames.fitting import cut_size, encode
from vision.frames.seeking import FrameIndex

BATCH = 25
CHOOSING_SHARE = 0.8


def cut_frames(job: Running, choose: Callable[[Dataset, list[Recording], int], Picked] | None = None) -> None:
    """`choose` finds the most useful frames, which takes the models in use."""
    dataset = work.dataset_of(job)
    recordings = list(
        Recording.objects.filter(pk__in=job.args["recordings"]).select_related("camera").order_by("pk")
    )
    if not recordings:
        raise BadInput("The footage has been deleted.")
    if job.checkpoint is None:
        count = job.args.get("most_useful")
        picked = choose(dataset, recordings, count) if choose and count else None
        with job.commit({"finished": 0, "added": 0, "picked": picked}):
            pass
    done = 0.0 if job.checkpoint["picked"] is None else CHOOSING_SHARE
    share_a_second = (1 - done) / sum(recording.duration_s for recording in recordings)
    for recording in recordings:
        if recording.pk > job.checkpoint["finished"]:
            for t in cut(job, dataset, recording, job.checkpoint["picked"]):
                job.progress(done + t * share_a_second)
        done += recording.duration_s * share_a_second
    if flagged := flag_near_duplicates(dataset):
        job.log(f"Flagged as near-duplicates: {flagged:,}.")


def cut(job: Running, dataset: Dataset, recording: Recording, picked: Picked | None) -> Iterator[float]:
    """Yields how far into the recording it has come."""
    if picked is not None and str(recording.pk) not in picked:
        return
    index = FrameIndex(recording.open(), job.args.get("at_s", recording.duration_s))
    if picked is not None:
        numbers = picked[str(recording.pk)]
    else:
        numbers = (
            [index.shown_at(job.args["at_s"])] if "at_s" in job.args else index.every(job.args["every_s"])
        )
    held = set(dataset.frames.filter(recording=recording).values_list("source_frame", flat=True))
    wanted = [number for number in numbers if number not in held]
    size = cut_size(index.video.size, index.video.pixel_ratio, dataset.keep_size)
    split = Frame.Split.TEST if dataset.held_out else job.args.get("split", "")
    stream, added, decoded = index.frames(wanted), 0, 0

    def store(number: int, t: float, pixels: Image) -> Frame:
        fitted = encode(pixels)._replace(source_size=index.video.size)
        stored = store_image(fitted, checksum_of(fitted.content), folder_of(dataset.pk))
        return Frame(source_frame=number, source_s=t, split=split, **stored.fields)

    while frames := [store(number, frame.t, frame.bgr(size)) for number, frame in islice(stream, BATCH)]:
        added, decoded = added + _add(job, dataset, recording.pk, frames), decoded + len(frames)
        check_room(0)
        yield frames[-1].source_s or 0
    lost = len(wanted) - decoded
    if "at_s" in job.args and lost:
        raise BadInput(f"{recording} has no sound picture at or after that moment.")
    with job.commit({**job.checkpoint, "finished": recording.pk}):
        damage = f", {lost:,} lost to damage" if lost else ""
        job.log(f"{recording}: {added:,} added, {len(numbers) - added - lost:,} there already{damage}.")


def _add(job: Running, dataset: Dataset, recording_id: int, frames: list[Frame]) -> int:
    with work.adding(job, [str(frame.image) for frame in frames], pk=dataset.pk) as used:
        # Its time may have been corrected since the job began.
        recording = Recording.objects.select_for_update().filter(pk=recording_id).first()
        if recording is None:
            raise BadInput("A recording was deleted while its frames were being cut.")
        # The checksum tells apart files of one name, and knows a file that was deleted and uploaded again.
        source = f"{PurePosixPath(recording.name).stem[:200]}_{recording.checksum[:8]}"
        for frame in frames:
            frame.name, frame.group = f"{source}_{frame.source_frame:06}.jpg", source
            frame.recording, frame.recording_name, frame.camera_id = (
                recording,
                recording.name,
                recording.camera_id,
            )
            set_time(frame, recording)
        same = dataset.frames.filter(key__in=[name_key(frame.name) for frame in frames])
        taken = set(same.values_list("key", flat=True))
        new = create_frames(dataset, [frame for frame in frames if name_key(frame.name) not in taken])
        used.update(str(frame.image) for frame in new)
        with job.commit({**job.checkpoint, "added": job.checkpoint["added"] + len(new)}):
            pass
    return len(new)
