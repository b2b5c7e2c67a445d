"""A manager accepts, edits or rejects a caption. An edit becomes a label for the next captioner."""

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Abs
from django.utils import timezone

from accounts import audit
from accounts.models import User
from annotation.captions.editing import checked
from annotation.captions.models import CaptionLabel
from annotation.datasets import work
from annotation.datasets.editing import save_dataset
from annotation.models import Dataset, Frame
from footage.names import name_key
from inference.captioning.models import LABEL, Caption
from jobs.running import Running

CORRECTIONS = "Corrected captions"


@transaction.atomic
def vouch(caption: Caption, text: str, by: User) -> Caption:
    """Takes the very words that the manager saw, so one that a model has rewritten since is not accepted."""
    caption.refresh_from_db(from_queryset=Caption.objects.select_for_update())
    text = checked(text)
    caption.show(Caption.State.ACCEPTED if text == caption.model_text else Caption.State.EDITED, text)
    return _judged(caption, by)


@transaction.atomic
def reject(caption: Caption, by: User) -> Caption:
    caption.refresh_from_db(from_queryset=Caption.objects.select_for_update())
    caption.show(Caption.State.REJECTED)
    return _judged(caption, by)


def _judged(caption: Caption, by: User) -> Caption:
    former, edited = caption.label, caption.state == Caption.State.EDITED
    caption.judged_by, caption.judged_at = by, timezone.now()
    caption.save()
    audit.record(by, f"{caption.state} a caption", caption.incident or caption.camera, text=caption.text)
    if former and edited:
        CaptionLabel.objects.filter(pk=former.pk).update(text=caption.text, author=by)
    elif former:
        former.delete()
    elif edited and caption.recording_id:
        title, recordings = f"Keep a corrected caption of {caption.recording}", [caption.recording_id]
        work.start(
            LABEL, _corrections(by), title, by, recordings=recordings, at_s=caption.t, caption=caption.pk
        )
    return caption


def _corrections(by: User) -> Dataset:
    # Paused, since nobody asked for boxes on these frames.
    name = CORRECTIONS
    while (
        found := Dataset.objects.filter(key=name_key(name)).first()
    ) and found.holds != Dataset.Holds.FRAMES:
        name += " (frames)"
    return found or save_dataset(Dataset(name=name, paused=True), by)


def keep_as_label(job: Running) -> None:
    from annotation.datasets.cutting import cut_frames

    cut_frames(job)
    with job.commit():
        this = Caption.objects.filter(pk=job.args["caption"], state=Caption.State.EDITED, label=None)
        if caption := this.select_for_update().first():
            frames = Frame.objects.filter(dataset=job.args["dataset"], recording=job.args["recordings"][0])
            label = CaptionLabel.objects.create(
                frame=frames.earliest(Abs(F("source_s") - caption.t).asc()),
                text=caption.text,
                origin=CaptionLabel.Origin.CORRECTED,
                author=caption.judged_by,
                accepted=True,
                scene=caption.scene or None,
            )
            this.update(label=label)
