"""Runs the model of each frame's camera on it, for proposals that a person then judges."""

from collections.abc import Callable
from functools import cache

from annotation import history
from annotation.editor.carrying import picture_of
from annotation.models import Detections, Frame, Proposal
from jobs.registry import Running
from training.registry.active import models_for, people_name, people_version
from vision.assistance.proposals import PART_SCORE, as_proposals, join
from vision.boxes import PARTS
from vision.counting.seeing import see_still
from vision.errors import BadInput
from vision.labels import to_people
from vision.pipeline.models import Models

BATCH = 20
SOURCE = "pre-labelled by "
ModelsFor = Callable[[int | None], Models]


def look_at(frame: Frame, models: Models) -> Detections:
    """Boxes of any size are kept, since the dataset's limit may change."""
    _, boxes, counted = see_still(models.people(), picture_of(frame))
    return Detections(
        frame=frame,
        model=people_name(models),
        version=people_version(models),
        people=as_proposals(join(boxes, counted), frame.size, 0),
        boxes={
            name: boxes.of(part, PART_SCORE).xyxy.astype(float).round(1).tolist()
            for part, name in enumerate(PARTS)
        },
    )


def look_ahead(job: Running) -> None:
    """The frame that someone has open, and then those that they are likely to get next."""
    if not (asked := Frame.objects.filter(pk=job.args["frame"], dataset__held_out=False).first()):
        return
    models = models_for(asked.camera_id)
    frames = Frame.objects.filter(camera=asked.camera_id).exclude(detections__version=people_version(models))
    if not frames.contains(asked):
        return
    _store(job, [look_at(asked, models)])
    following = frames.filter(dataset=asked.dataset_id, state=Frame.State.WAITING, place__gt=asked.place)
    _store(job, _readable(job, list(following.order_by("place")[:BATCH]), lambda _: models))


def prelabel(job: Running) -> None:
    models_of, names = cache(models_for), set[str]()
    imported = Proposal.objects.exclude(source__startswith=SOURCE).values("frame")
    wanting = Frame.objects.filter(dataset=job.args["dataset"]).wanting_proposals().exclude(pk__in=imported)
    wanting = wanting.select_related("dataset").order_by("pk")
    done = job.checkpoint or {"last": 0, "frames": 0, "people": 0}
    ids = list(wanting.filter(pk__gt=done["last"]).values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        seen = _readable(job, list(wanting.filter(pk__in=batch)), models_of)
        names.update(one.model for one in seen)
        people = [to_people(one.people, 0, with_model=True) for one in seen]
        proposals = [
            as_proposals(found, one.frame.size, one.frame.dataset.min_box_px)
            for one, found in zip(seen, people, strict=True)
        ]
        done = {
            "last": batch[-1],
            "frames": done["frames"] + len(seen),
            "people": done["people"] + sum(map(len, people)),
        }
        with job.commit(checkpoint=done):
            stored = _store(job, seen)
            for one, labels in zip(seen, proposals, strict=True):
                if one.frame_id in stored:
                    history.propose(one.frame, labels, f"{SOURCE}{one.model} {one.version}")
        job.progress((start + BATCH) / len(ids))
    proposer = ", ".join(sorted(names)) or people_name(models_of(None))
    job.log(f"Model {proposer} proposed {done['people']:,} people in {done['frames']:,} frames.")


def _readable(job: Running, frames: list[Frame], models_of: ModelsFor) -> list[Detections]:
    seen = []
    for frame in frames:
        try:
            seen.append(look_at(frame, models_of(frame.camera_id)))
        except BadInput as problem:
            # An annotator can read the log of a look ahead, and is never told a frame's name.
            if "dataset" in job.args:
                job.log(f"Skipped {frame}. {problem}")
    return seen


def _store(job: Running, seen: list[Detections]) -> set[int]:
    """Returns the ids of the frames, without any that were deleted while the model looked."""
    with job.commit():
        ids = set(Frame.objects.filter(pk__in=[one.frame_id for one in seen]).values_list("pk", flat=True))
        Detections.objects.filter(frame__in=ids).delete()
        Detections.objects.bulk_create(one for one in seen if one.frame_id in ids)
    return ids
