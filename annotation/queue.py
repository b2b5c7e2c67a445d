"""Which frame comes next, for labelling and for review."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from annotation.claims import hold, keep_working
from annotation.models import Dataset, Frame, Proposal, Task
from annotation.roles import CURATE
from annotation.tasks import visit
from annotation.workflow import by_chance

STRETCH = 25  # frames left to a colleague ahead of their claim, so that each labels neighbouring frames


@transaction.atomic
def next_task(user: User, dataset: Dataset | None = None, after: Task | None = None) -> Task | None:
    """The user's unfinished task other than `after`, or else a new one. So nobody holds more than two."""
    datasets = Dataset.objects.filter(paused=False)
    if dataset:
        datasets = datasets.filter(pk=dataset.pk)
    unfinished = (
        unfinished_tasks(user).filter(dataset__in=datasets).exclude(pk__in=[after.pk] if after else [])
    )
    if task := unfinished.select_related("frame__dataset", "user").first():
        keep_working(task)
        return task
    last = (
        Task.objects.filter(user=user, kind=Task.Kind.LABEL)
        .select_related("frame")
        .order_by("given_at")
        .last()
    )
    frame = _next_frame(user, datasets, last.frame if last else None)
    # Leads and ML staff can read every answer, so a test would tell nothing about them.
    if not user.has_role(*CURATE) and (blind := _blind_task(user, datasets, frame)):
        return blind
    if not frame:
        return None
    frame.tasks.lapse()
    hold(frame, user)
    given = {"dataset_id": frame.dataset_id, "state": Task.State.OPEN, "given_at": timezone.now()}
    return Task.objects.update_or_create(given, frame=frame, user=user, kind=Task.Kind.LABEL)[0]


@transaction.atomic
def next_review(user: User, dataset: Dataset | None = None, after: Task | None = None) -> Task | None:
    """The submitted frame that has waited longest, among those that no other lead holds."""
    submitted = Frame.objects.filter(state=Frame.State.SUBMITTED)
    if after:
        submitted = submitted.exclude(pk=after.frame_id)
    if dataset:
        submitted = submitted.filter(dataset=dataset)
    skipped = _tasks_on_frame(user).filter(kind=Task.Kind.VISIT, state=Task.State.SKIPPED)
    free = submitted.filter(_unclaimed() | Q(claimed_by=user), ~Exists(skipped))
    if not (frame := _first(free.order_by("submitted_at"))):
        return None
    hold(frame, user)
    return visit(frame, user)


def unfinished_tasks(user: User) -> QuerySet[Task]:
    """Returned ones first."""
    own = Task.objects.filter(user=user, state__in=Task.UNFINISHED).exclude(kind=Task.Kind.VISIT)
    return own.order_by("-state", "given_at")


def datasets_with_work(user: User) -> QuerySet[Dataset]:
    here = {"dataset": OuterRef("pk")}
    work = Q(pk__in=unfinished_tasks(user).values("dataset"))
    for assignee in (user, None):
        work |= Q(Exists(_free(user, assignee).filter(**here)))
    if not user.has_role(*CURATE):
        work |= Q(Exists(_unseen(user).filter(wants_second=True, **here)))
    return Dataset.objects.filter(work, paused=False)


def unassigned(dataset: Dataset) -> QuerySet[Frame]:
    """The frames that anyone may be given, in order."""
    return dataset.frames.filter(_unclaimed(), state=Frame.State.WAITING, assigned_to=None).order_by("place")


def _next_frame(user: User, datasets: QuerySet[Dataset], last: Frame | None) -> Frame | None:
    for assignee in (user, None):
        free = _free(user, assignee)
        having = datasets.filter(Exists(free.filter(dataset=OuterRef("pk"))))
        if ids := list(having.order_by("pk").values_list("pk", flat=True)):
            if not (last and last.dataset_id in ids):
                last = None
            dataset_id = last.dataset_id if last else ids[0]
            held = Frame.objects.filter(claimed_until__gt=timezone.now()).exclude(claimed_by=user)
            others = [
                place
                for place, *where in held.values_list("place", "dataset", "state", "assigned_to")
                if not assignee and where == [dataset_id, Frame.State.WAITING, None]
            ]
            return _along(
                free.filter(dataset=dataset_id).order_by("place"), last.place if last else "", others
            )
    return None


def _along(free: QuerySet[Frame], last: str, others: list[str]) -> Frame | None:
    """The frame after the user's last, unless that is where a colleague is about to go on."""
    following = _first(free.filter(place__gt=last))
    if following and any(last < place < following.place for place in others):
        return _first(free.filter(place__gt=max(others)), skipping=STRETCH) or following
    return following or _first(free)


def _blind_task(user: User, datasets: QuerySet[Dataset], instead_of: Frame | None) -> Task | None:
    """A gold frame or a second labelling, from as near as can be to the frame whose place it takes."""
    unseen = _unseen(user).order_by("place")
    unaided = False
    if instead_of:
        dataset = instead_of.dataset
        unseen = unseen.filter(dataset=dataset)
        # A frame that alone had proposals, or alone had none, would give itself away.
        unaided = not Proposal.objects.filter(frame=instead_of).exists()
        if not unaided:
            unseen = unseen.filter(proposal__isnull=False)
        frame = _near(unseen.filter(gold=True), instead_of) if by_chance(dataset.gold_percent) else None
        # Twice as often as such frames arise, so that none waits long.
        if not frame and by_chance(2 * dataset.double_percent):
            frame = _near(unseen.filter(wants_second=True), instead_of)
    else:
        frame = _first(unseen.filter(wants_second=True, dataset__in=datasets).order_by("dataset", "place"))
    if not frame:
        return None
    Frame.objects.filter(pk=frame.pk).update(wants_second=False)
    kind = Task.Kind.GOLD if frame.gold else Task.Kind.SECOND
    return Task.objects.create(frame=frame, dataset=frame.dataset, user=user, kind=kind, unaided=unaided)


def _near(frames: QuerySet[Frame], to: Frame) -> Frame | None:
    return _first(frames.filter(place__gte=to.place)) or _first(frames.reverse())


def _first(frames: QuerySet[Frame], skipping: int = 0) -> Frame | None:
    # SQLite gives the whole database to one transaction; elsewhere the row lock keeps two askers apart.
    return next(iter(frames.select_for_update(skip_locked=True, of=("self",))[skipping : skipping + 1]), None)


def _free(user: User, assignee: User | None) -> QuerySet[Frame]:
    skipped = _tasks_on_frame(user).filter(kind=Task.Kind.LABEL, state=Task.State.SKIPPED)
    waiting = Frame.objects.filter(state=Frame.State.WAITING, assigned_to=assignee)
    return waiting.filter(_unclaimed(), ~Exists(skipped))


def _unseen(user: User) -> QuerySet[Frame]:
    return Frame.objects.filter(~Exists(_tasks_on_frame(user)))


def _unclaimed() -> Q:
    return Q(claimed_until=None) | Q(claimed_until__lte=timezone.now())


def _tasks_on_frame(user: User) -> QuerySet[Task]:
    return Task.objects.filter(frame=OuterRef("pk"), user=user)
