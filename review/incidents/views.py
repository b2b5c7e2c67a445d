from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.guards import SignedInRequest, roles_required
from accounts.models import User
from accounts.roles import Role
from footage.models import Camera
from footage.roles import MANAGE, WATCH
from inference.kinds import Kind, Severity
from inference.models import Incident
from review.incidents import inbox as finding
from review.incidents.evidence import clip_of, plots_of
from review.incidents.models import MAX_NOTE, Entry, review_of, standing
from review.incidents.serializers import InboxPageSerializer

INCIDENTS_A_PAGE = 40


@roles_required(*WATCH)
@require_safe
@never_cache
def inbox(request: SignedInRequest) -> HttpResponse:
    user, filters = request.user, InboxPageSerializer(data=request.GET)
    wanted = filters.validated_data if filters.is_valid() else {"state": "waiting"}
    found = Incident.objects.none() if filters.errors else finding.matching(user, wanted)
    counts, shown = finding.counts_by_state(found), finding.in_state(found, wanted["state"])
    if "before" in wanted and (last := Incident.objects.visible_to(user).filter(pk=wanted["before"]).first()):
        shown = finding.older_than(shown, last)
    incidents = finding.loaded(shown.values_list("pk", flat=True)[: INCIDENTS_A_PAGE + 1])
    context = _desk(user) | {
        "incidents": incidents[:INCIDENTS_A_PAGE],
        "older_than": incidents[INCIDENTS_A_PAGE - 1].pk if len(incidents) > INCIDENTS_A_PAGE else None,
        "wanted": wanted,
        "errors": filters.errors,
        "filtered": any(wanted[name] for name in wanted.keys() - {"state", "before"}),
        "tabs": [(state, label, counts[state]) for state, (label, _) in finding.STATES.items()],
        "total": counts["any"],
        "cameras": Camera.objects.visible_to(user).select_related("site").order_by("site__key", "key"),
        "kinds": Kind.choices,
        "severities": Severity.choices,
    }
    return render(request, "incidents/inbox.html", context, status=400 if filters.errors else 200)


@roles_required(*WATCH)
@require_safe
@never_cache
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    incident = _incident(request, pk)
    waiting = standing(request.user).filter(finding.WAITING).exclude(pk=pk)
    context = _desk(request.user) | {
        "incident": incident,
        "case": _case(incident, request.user),
        "plots": plots_of(incident),
        "following": finding.older_than(waiting, incident).first() or waiting.first(),
    }
    return render(request, "incidents/detail.html", context)


@roles_required(*WATCH)
@require_safe
@never_cache
def parts(request: SignedInRequest, pk: int) -> HttpResponse:
    return JsonResponse(_case(_incident(request, pk), request.user))


def _incident(request: SignedInRequest, pk: int) -> Incident:
    incidents = finding.with_reviews(Incident.objects.visible_to(request.user)).select_related("zone")
    return get_object_or_404(incidents, pk=pk)


def _desk(user: User) -> dict[str, Any]:
    return {
        "judges": user.has_role(*MANAGE),
        "managers": User.objects.with_role(Role.MANAGER),
        "max_note": MAX_NOTE,
    }


def _case(incident: Incident, user: User) -> dict[str, Any]:
    """As static/js/incidents/desk.js describes it."""
    review, history = review_of(incident), list(incident.history.select_related("by", "assignee"))
    own = [entry for entry in history if entry.by == user and entry.action != Entry.Action.ADDED]
    undoable = next((entry for entry in reversed(own) if not entry.undone_at), None)
    context = {"incident": incident, "history": history[::-1], "undoable": undoable, "user": user}
    return {
        "id": incident.pk,
        "page": reverse("incidents:detail", args=[incident.pk]),
        "verdict": review.verdict,
        "assignee": review.assignee_id,
        "revision": review.revision,
        "clip": clip_of(incident),
        "html": {
            name: render_to_string(f"incidents/parts/{name}.html", context)
            for name in ("row", "about", "history")
        },
    }
