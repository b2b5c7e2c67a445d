"""What a task shows to its user."""

from django.db.models import QuerySet

from accounts.models import User
from annotation.history import read, revisions_of
from annotation.models import Comment, Frame, Proposal, Revision, Task
from annotation.packing import unpack
from annotation.roles import CURATE, LABEL, REVIEW
from vision.labels import Labels, no_labels


def visit(frame: Frame, by: User) -> Task:
    """The task through which a lead or one of the ML staff opens any frame."""
    task, _ = Task.objects.get_or_create(
        frame=frame, user=by, kind=Task.Kind.VISIT, defaults={"dataset_id": frame.dataset_id}
    )
    return task


def revisions_in(task: Task) -> QuerySet[Revision]:
    revisions = revisions_of(task.frame, task.if_blind).order_by("-number")
    return revisions.filter(author=task.user) if _has_moved_on(task) else revisions


def shown_revision(task: Task) -> int:
    if _has_moved_on(task):
        return revisions_in(task).values_list("number", flat=True).first() or 0
    return task.current_revision


def labels_of(task: Task) -> Labels:
    """The task's labels, which until the first save are the proposals."""
    if number := shown_revision(task):
        return read(task.frame, number, task.if_blind)
    return proposals_of(task) or no_labels()


def proposals_of(task: Task) -> Labels | None:
    proposals = Proposal.objects.filter(frame=task.frame_id)
    if task.unaided:
        proposals = proposals.filter(made_at__gt=task.given_at)
    data = proposals.values_list("data", flat=True).first()
    return unpack(data) if data else None


def comments_in(task: Task) -> QuerySet[Comment]:
    comments = Comment.objects.filter(frame=task.frame_id).select_related("author")
    if task.kind == Task.Kind.VISIT:
        return comments
    comments = comments.filter(blind_task=task.if_blind)
    return comments.filter(author=task.user) if _has_moved_on(task) else comments


def state_of(task: Task) -> str:
    """An annotator is never told of acceptance, which a gold frame could not get."""
    return task.frame.state if task.kind == Task.Kind.VISIT else task.state


def queue_of(task: Task) -> str | None:
    if task.kind != Task.Kind.VISIT:
        return "label"
    return "review" if task.frame.state == Frame.State.SUBMITTED and can_edit(task) else None


def can_edit(task: Task) -> bool:
    if task.kind == Task.Kind.VISIT:
        return task.user.has_role(*REVIEW)
    return task.user.has_role(*LABEL) and not _has_moved_on(task)


def neighbour(task: Task, later: bool) -> Task | None:
    """The task that the queue gave to the same person just before or after this one, if still theirs."""
    if task.kind == Task.Kind.VISIT:
        return None
    own = Task.objects.filter(user=task.user_id).exclude(kind=Task.Kind.VISIT)
    own = own.exclude(state__in=[Task.State.SKIPPED, Task.State.LAPSED])
    if later:
        nearest = own.filter(given_at__gt=task.given_at).order_by("given_at")
    else:
        nearest = own.filter(given_at__lt=task.given_at).order_by("-given_at")
    return first_if_visible(nearest, task.user)


def first_if_visible(tasks: QuerySet[Task], user: User) -> Task | None:
    # In one query, SQLite would search all of the user's tasks.
    first = tasks.values_list("pk", flat=True).first()
    return Task.objects.visible_to(user).filter(pk=first).first() if first else None


def sees_frame(task: Task) -> bool:
    """Whether the task's user may know which frame it is."""
    return task.user.has_role(*CURATE)


def _has_moved_on(task: Task) -> bool:
    """Whether the frame is someone else's now, so that the task shows only its user's own work."""
    gone = (Task.State.LAPSED, Task.State.SKIPPED, Task.State.CLOSED)
    return task.kind != Task.Kind.VISIT and task.state in gone
