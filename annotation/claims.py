"""Holding a frame, and what is raised when someone else got there first."""

from django.utils import timezone

from accounts.models import User
from annotation.models import CLAIM_LASTS, Frame, Task
from annotation.tasks import can_edit

MAX_SECONDS_A_CALL = 3600


class Conflict(Exception):
    """The task is not as its user last saw it. `kept` is the revision in which their work was set aside."""

    def __init__(self, task: Task, kept: int | None = None) -> None:
        self.task, self.kept = task, kept
        self.code = "conflict" if can_edit(task) else "taken"
        cause = "This frame has been changed since you loaded it."
        if self.code == "taken":
            cause = "This frame has passed to someone else."
        super().__init__(cause + (f" Your work is kept as revision {kept}." if kept else ""))


def locked(task: Task) -> Task:
    """The task and its frame as they are now, which nobody else can change until the transaction ends."""
    rows = Task.objects.select_for_update(of=("self", "frame")).select_related("frame__dataset", "user")
    return rows.defer("frame__signature").get(pk=task.pk)


def hold(frame: Frame, user: User | None) -> None:
    frame.claimed_by, frame.claimed_until = user, timezone.now() + CLAIM_LASTS if user else None
    frame.save(update_fields=["claimed_by", "claimed_until"])


def keep_working(task: Task, seconds: float = 0) -> None:
    """Renews the claim of a locked task, and adds to its time."""
    frame = task.frame
    if task.kind == Task.Kind.VISIT:
        claims = frame.state != Frame.State.ACCEPTED and frame.holder_id in (None, task.user_id)
    else:
        claims = task.kind == Task.Kind.LABEL and task.state in Task.UNFINISHED
    if claims:
        hold(frame, task.user)
    if seconds:
        task.seconds += min(seconds, MAX_SECONDS_A_CALL)
        task.save(update_fields=["seconds"])


def check_current(task: Task, base: int | None = None) -> None:
    if not can_edit(task) or base not in (None, task.current_revision):
        raise Conflict(task)
