"""What can be done to many frames at once."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from accounts import audit
from accounts.models import User
from annotation import workflow
from annotation.datasets.deleting import delete_frames
from annotation.datasets.listing import annotators
from annotation.models import Dataset, Frame
from annotation.roles import REVIEW
from vision.errors import BadInput

Choices = list[tuple[str, str]]


def actions_for(user: User) -> dict[str, Choices]:
    """By heading. Each action is its name and its argument, with a colon between."""
    actions = {}
    if user.has_role(*REVIEW):
        people = [(f"assign:{person.pk}", f"Assign to {person}") for person in annotators()]
        actions["Assign"] = [*people, ("assign:", "Open to anyone")]
        actions["Review"] = [("accept:", "Accept"), ("gold:yes", "Make gold"), ("gold:", "Make ordinary")]
    splits = [(f"split:{split}", f"Put in {label.lower()}") for split, label in Frame.Split.choices]
    actions["Split"] = [*splits, ("split:", "Leave the split open")]
    actions["Near-duplicates"] = [("distinct:", "Remove the flag")]
    return actions


def apply(action: str, dataset: Dataset, frames: QuerySet[Frame], by: User) -> str:
    """Returns a sentence on what was done."""
    name, _, value = action.partition(":")
    if name in ("assign", "accept", "gold") and not by.has_role(*REVIEW):
        raise PermissionDenied
    if name != "delete" and not any(action in dict(choices) for choices in actions_for(by).values()):
        raise BadInput("Choose what to do with the frames.")
    match name:
        case "assign":
            person = User.objects.get(pk=value) if value else None
            count, done = workflow.assign(frames, person, by), f"assigned to {person or 'anyone'}"
        case "accept":
            count, done = workflow.accept_all(frames, by), "accepted"
        case "gold":
            count, done = (
                workflow.set_gold(frames, bool(value), by),
                "made gold" if value else "made ordinary",
            )
        case "split":
            count = set_split(frames, value, by, dataset)
            done = f"put in {Frame.Split(value).label.lower()}" if value else "left without a split"
        case "distinct":
            count, done = frames.exclude(duplicate_of=None).update(duplicate_of=None), "no longer flagged"
        case _:
            count, job = delete_frames(dataset, frames, by)
            done = "being deleted" if job else "deleted"
    return f"{count:,} frame{pluralize(count)} {done}."


@transaction.atomic
def set_split(frames: QuerySet[Frame], split: str, by: User, dataset: Dataset) -> int:
    count = frames.update(split=split)
    audit.record(by, "changed the split of frames", dataset, frames=count, split=split)
    return count
