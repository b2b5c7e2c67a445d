from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.guards import SignedInRequest, roles_required
from accounts.models import AuditEntry, User
from accounts.roles import EVERYONE, Role
from annotation.summaries import home_of
from footage.models import Camera
from footage.roles import KNOW_CAMERAS, WATCH
from jobs.models import Job
from review.board import board_of
from review.incidents.inbox import most_urgent
from review.listing import latest_recordings
from review.summary import summary_of

LATEST = 6
URGENT = 4


@roles_required(*EVERYONE)
@require_safe
def home(request: SignedInRequest) -> HttpResponse:
    user = request.user
    context = _jobs(user) | home_of(user, LATEST)
    if user.has_role(*KNOW_CAMERAS):
        context["camera_count"] = Camera.objects.visible_to(user).count()
    if user.has_role(*WATCH):
        context |= _results(user)
    if user.has_role(Role.ADMIN):
        context["people_count"] = User.objects.filter(is_active=True).count()
        context["activity"] = AuditEntry.objects.select_related("user")[:LATEST]
    return render(request, "portal/home.html", context)


@roles_required(*EVERYONE)
@require_safe
def api_page(request: SignedInRequest) -> HttpResponse:
    return render(request, "portal/api.html")


def _jobs(user: User) -> dict[str, Any]:
    jobs = Job.objects.visible_to(user)
    yesterday = timezone.now() - timedelta(days=1)
    return {
        "jobs": jobs.unfinished().for_listing().order_by("-state", "pk")[:LATEST],
        "unfinished_count": jobs.unfinished().count(),
        "failed_count": jobs.filter(state=Job.State.FAILED, finished_at__gte=yesterday).count(),
    }


def _results(user: User) -> dict[str, Any]:
    summary = summary_of(user)
    cameras = [day.camera for day in summary.cameras]
    return {
        "watches": True,
        "summary": summary,
        "cameras": cameras,
        "board": board_of(cameras, summary.since, summary.until),
        "incidents": most_urgent(user, URGENT),
        "recordings": latest_recordings(user, LATEST),
    }
