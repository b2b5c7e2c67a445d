from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.guards import SignedInRequest, roles_required
from accounts.models import User
from accounts.roles import EVERYONE
from jobs.controls import cancel_job, retry_job
from jobs.models import Job
from vision.errors import BadInput

LOG_LINES_SHOWN = 200


@roles_required(*EVERYONE)
@require_safe
def list_jobs(request: SignedInRequest) -> HttpResponse:
    jobs = Job.objects.visible_to(request.user)
    counts = dict(jobs.order_by().values_list("state").annotate(Count("pk")))
    chosen = request.GET.get("state", "").lower()
    if chosen in Job.State.values:
        jobs = jobs.filter(state=chosen)
    else:
        chosen = ""
    tabs = [("", "All", sum(counts.values()))]
    tabs += [(state.value, state.label, counts.get(state, 0)) for state in Job.State]
    page = Paginator(jobs.for_listing(), 50).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html", {"page": page, "tabs": tabs, "chosen": chosen})


@roles_required(*EVERYONE)
@require_safe
def show_job(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.visible_to(request.user).for_listing(), pk=pk)
    lines = list(job.log.reverse()[:LOG_LINES_SHOWN])
    context = {"job": job, "lines": lines[::-1], "log_is_cut": len(lines) == LOG_LINES_SHOWN}
    return render(request, "jobs/detail.html", context)


@roles_required(*EVERYONE)
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    return _control(request, pk, cancel_job)


@roles_required(*EVERYONE)
@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    return _control(request, pk, retry_job)


def _control(request: SignedInRequest, pk: int, action: Callable[[Job, User], None]) -> HttpResponse:
    job = get_object_or_404(Job.objects.visible_to(request.user), pk=pk)
    try:
        action(job, request.user)
    except BadInput as error:
        messages.warning(request, str(error))
    return redirect(job)
