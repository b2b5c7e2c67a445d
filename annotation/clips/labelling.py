"""Giving clips to annotators, and labelling them."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts import audit
from accounts.models import User
from annotation.clips.cutting import SHORTEST_S
from annotation.clips.models import Clip, ClipQuerySet
from annotation.models import CLAIM_LASTS, Dataset, Frame
from annotation.roles import CURATE
from footage.names import tidy
from vision.errors import BadInput

MAX_SPANS = 200
ACTIONS = {
    "fight": "Mark as a fight",
    "calm": "Mark as no fight",
    "accept": "Accept the label",
    "unlabelled": "Clear the label, for annotators",
    **{split: f"Put in {name.lower()}" for split, name in Frame.Split.choices},
    "open": "Leave the split open",
    "delete": "Delete",
}


def waiting_for(user: User) -> ClipQuerySet:
    free = Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()) | Q(claimed_by=user)
    return Clip.objects.filter(free, fight=None, dataset__paused=False, dataset__hidden=False).exclude(
        playable=""
    )


@transaction.atomic
def next_clip(user: User, dataset: Dataset | None = None, after: int | None = None) -> Clip | None:
    """The user's unfinished clip, or else a new one. The one that they pass over goes back to the others."""
    waiting = waiting_for(user).filter(**({"dataset": dataset} if dataset else {})).exclude(pk=after or 0)
    waiting = waiting.select_for_update(of=["self"], skip_locked=True)
    clip = (
        waiting.filter(claimed_by=user).first()
        or waiting.filter(pk__gt=after or 0).first()
        or waiting.first()
    )
    Clip.objects.filter(claimed_by=user).update(claimed_by=None, claimed_until=None)
    if clip:
        clip.claimed_by, clip.claimed_until = user, timezone.now() + CLAIM_LASTS
        clip.save(update_fields=["claimed_by", "claimed_until"])
    return clip


@transaction.atomic
def change_clip(clip: Clip, by: User, **given: object) -> Clip:
    """Takes `fight` or `spans`, and from leads and ML staff `group` and `split` too."""
    clip.refresh_from_db(from_queryset=Clip.objects.select_for_update())
    curates = by.has_role(*CURATE)
    if not curates and (given.keys() - {"fight", "spans"} or given.get("fight", True) is None):
        raise BadInput("Only a lead or ML staff can clear a label, or change a clip's source or split.")
    if given.keys() & {"fight", "spans"}:
        clip.spans = _merged(given.get("spans", []), clip.duration_s)  # type: ignore[arg-type]
        clip.fight = given.get("fight", bool(clip.spans))  # type: ignore[assignment]
        if clip.spans and not clip.fight:
            raise BadInput("A clip without a fight has no spans.")
        vars(clip).update(_labelled(clip.fight, by), accepted=curates and clip.fight is not None)
    clip.group, clip.split = tidy(str(given.get("group", clip.group))), str(given.get("split", clip.split))
    clip.save()
    audit.record(by, "changed clip", clip, **given)
    return clip


@transaction.atomic
def apply(action: str, dataset: Dataset, ids: Sequence[int], by: User) -> int:
    """Does one of ACTIONS, and says to how many clips."""
    clips = Clip.objects.filter(dataset=dataset, pk__in=ids)
    if action == "delete":
        changed = clips.delete()[0]
    elif action == "accept":
        changed = clips.exclude(fight=None).filter(accepted=False).update(accepted=True)
    elif action in ("fight", "calm", "unlabelled"):
        fight = {"fight": True, "calm": False}.get(action)
        # A fight whose times are marked keeps them.
        same = clips.filter(fight=fight).update(accepted=fight is not None)
        changed = same + clips.exclude(fight=fight).update(
            spans=[], accepted=fight is not None, **_labelled(fight, by)
        )
    else:
        changed = clips.update(split=action if action in Frame.Split.values else "")
    audit.record(by, "changed clips", dataset, change=action, clips=changed)
    return changed


def _labelled(fight: bool | None, by: User) -> dict[str, object]:
    who, when = (None, None) if fight is None else (by.pk, timezone.now())
    return {
        "fight": fight,
        "labelled_by_id": who,
        "labelled_at": when,
        "claimed_by_id": None,
        "claimed_until": None,
    }


def _merged(spans: Sequence[Sequence[float]], duration_s: float) -> list[list[float]]:
    merged: list[list[float]] = []
    for start_s, end_s in sorted(sorted(span) for span in spans):
        if start_s < 0 or end_s > duration_s + 0.25:
            raise BadInput(
                f"The span from {start_s:g} to {end_s:g} s is outside the clip's {duration_s:.1f} s."
            )
        if merged and start_s <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end_s)
        else:
            merged.append([start_s, end_s])
    for start_s, end_s in merged:
        if end_s - start_s < SHORTEST_S - 0.01:
            raise BadInput(
                f"The span from {start_s:g} to {end_s:g} s is too short: the least is {SHORTEST_S:g} s."
            )
    return [[round(start_s, 2), round(min(end_s, duration_s), 2)] for start_s, end_s in merged]
