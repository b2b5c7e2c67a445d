"""What the labelling pages show, and the home page too."""

import math
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet, Subquery, Sum
from django.utils import timezone

from accounts.models import User
from annotation import progress
from annotation.clips.labelling import waiting_for
from annotation.models import Comment, Dataset, Frame, Proposal, Task
from annotation.queue import datasets_with_work
from annotation.roles import CURATE, LABEL, REVIEW
from annotation.tasks import first_if_visible

SHOWN = 20


def home_of(user: User, limit: int) -> dict[str, Any]:
    """For annotation/parts/home.html."""
    context: dict[str, Any] = {}
    if user.has_role(*LABEL):
        context["own"] = own_work(user)
    if user.has_role(*REVIEW):
        context["review_count"] = to_review().count()
    if user.has_role(*CURATE):
        context["dataset_rows"] = with_totals(Dataset.of_frames.order_by("-pk")[:limit])
    return context


def with_totals(datasets: Iterable[Dataset]) -> list[tuple[Dataset, progress.Totals]]:
    totals = progress.totals(datasets)
    return [(dataset, totals[dataset.pk]) for dataset in datasets]


def own_work(user: User) -> dict[str, Any]:
    """Nothing here counts the frames that are left, since a gold frame alone would not lower that count."""
    notes = Comment.objects.filter(resolved=False, blind_task=None).select_related("author")
    returned = Task.objects.filter(user=user, state=Task.State.RETURNED).order_by("submitted_at")
    shown = returned.select_related("dataset").prefetch_related(Prefetch("frame__comments", notes, "notes"))
    return {
        "datasets": datasets_with_work(user),
        "clips": waiting_for(user).count(),
        "returned": shown[:SHOWN],
        "returned_count": returned.count(),
    }


def last_day_of(user: User) -> dict[str, Any]:
    handed_in = Task.objects.filter(user=user, state__in=[Task.State.SUBMITTED, Task.State.CLOSED])
    recent = handed_in.filter(submitted_at__gte=timezone.now() - timedelta(days=1))
    done = recent.aggregate(frames=Count("pk"), people=Sum("people_count"), seconds=Sum("seconds"))
    last = recent.filter(state=Task.State.SUBMITTED).order_by("-submitted_at")
    return {
        "last": first_if_visible(last, user),
        "done": progress.Work(str(user), done["frames"], done["people"] or 0, done["seconds"] or 0),
    }


def to_review(dataset: Dataset | None = None) -> QuerySet[Frame]:
    submitted = Frame.objects.filter(state=Frame.State.SUBMITTED).order_by("submitted_at")
    return submitted.filter(dataset=dataset) if dataset else submitted


def datasets_to_review() -> QuerySet[Dataset]:
    return Dataset.of_frames.filter(Exists(to_review().filter(dataset=OuterRef("pk"))))


def for_listing(frames: QuerySet[Frame]) -> QuerySet[Frame]:
    """With what the author's task tells of each."""
    own = Task.objects.filter(frame=OuterRef("pk"), user=OuterRef("author"), kind=Task.Kind.LABEL)
    told = {name: Subquery(own.values(name)) for name in ("seconds", "agreement", "returns")}
    return frames.annotate(**told).select_related("dataset", "author", "claimed_by").defer("signature")


def dashboard_of(dataset: Dataset) -> dict[str, Any]:
    work = progress.work_by_annotator(dataset)
    total = progress.totals([dataset])[dataset.pk]
    everyone = progress.Work(
        "", *(sum(getattr(w, key) for w in work) for key in ("frames", "people", "seconds"))
    )
    days = progress.frames_by_day(dataset)
    skipped = dataset.tasks.filter(state=Task.State.SKIPPED, kind=Task.Kind.LABEL).values("frame")
    low = dataset.tasks.filter(agreement__lt=progress.LOW_AGREEMENT, kind__in=Task.BLIND)
    disputed = low.order_by("-submitted_at")[:10].values("pk")
    assigned = dataset.frames.filter(state=Frame.State.WAITING, assigned_to__isnull=False)
    assigned_counts = dict(assigned.values_list("assigned_to").annotate(Count("pk")).order_by())
    return {
        "dataset": dataset,
        "total": total,
        "work": work,
        "everyone": everyone,
        "seconds_left": 60
        * math.ceil((everyone.seconds_a_frame or 0) * (total.waiting + total.returned) / 60),
        "days": days,
        "busiest": max(count for _, count in days),
        "skipped": Frame.objects.filter(pk__in=skipped, state=Frame.State.WAITING).order_by("pk")[:10],
        "disputed": Task.objects.filter(pk__in=disputed)
        .select_related("frame", "user")
        .order_by("agreement"),
        "assigned": [(who, assigned_counts[who.pk]) for who in User.objects.filter(pk__in=assigned_counts)],
        "low_agreement": progress.LOW_AGREEMENT,
        **_gold_of(dataset),
    }


def _gold_of(dataset: Dataset) -> dict[str, int]:
    proposed = Exists(Proposal.objects.filter(frame=OuterRef("pk")))
    frames = dataset.frames.order_by("place").values_list(proposed, flat=True)
    gold = list(frames.filter(gold=True))
    assisted = frames.filter(state=Frame.State.WAITING, assigned_to=None).first()
    return {"gold_count": len(gold), "held_back": gold.count(False) if assisted else 0}
