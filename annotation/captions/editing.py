"""Captions in the editor. Each person writes one of their own; leads see all, and accept or delete them."""

from typing import Any

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When

from accounts import audit
from annotation import tasks
from annotation.captions.models import VOUCHED_FOR, CaptionLabel
from annotation.models import Frame, Task
from annotation.roles import REVIEW
from footage.names import tidy
from vision.captioning.words import fault_of
from vision.errors import BadInput


def checked(text: str) -> str:
    if fault := fault_of(text := tidy(text)):
        raise BadInput(fault)
    return text


def captions_in(task: Task) -> QuerySet[CaptionLabel]:
    """Others' captions would steer an annotator's own, and would give a gold frame away."""
    own = Q(author=task.user_id, origin=CaptionLabel.Origin.WRITTEN)
    captions = CaptionLabel.objects.filter(frame=task.frame_id).select_related("author").annotate(own=own)
    if task.kind != Task.Kind.VISIT:
        return captions.filter(own)
    return captions.annotate(vouched_for=Case(When(VOUCHED_FOR, then=True), default=False))


@transaction.atomic
def write_own(task: Task, text: str) -> None:
    """An empty text takes it back."""
    Frame.objects.select_for_update().filter(pk=task.frame_id).exists()
    task.refresh_from_db()
    if not tasks.can_edit(task):
        raise BadInput("This frame is no longer yours to label.")
    own: dict[str, Any] = {"frame": task.frame, "author": task.user, "origin": CaptionLabel.Origin.WRITTEN}
    if tidy(text):
        written = {"text": checked(text), "accepted": task.user.has_role(*REVIEW)}
        CaptionLabel.objects.update_or_create(**own, defaults=written)
    else:
        CaptionLabel.objects.filter(**own).delete()


@transaction.atomic
def judge(task: Task, caption: CaptionLabel, keep: bool) -> None:
    audit.record(
        task.user, "accepted a caption" if keep else "deleted a caption", task.frame, text=caption.text
    )
    if keep:
        CaptionLabel.objects.filter(pk=caption.pk).update(accepted=True)
    else:
        caption.delete()
