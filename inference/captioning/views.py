from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.guards import SignedInRequest, roles_required
from footage.models import Camera, Recording
from footage.roles import WATCH
from inference.captioning.models import Caption
from inference.captioning.panels import incident_panel, recording_panel
from inference.captioning.search import having
from inference.models import Incident

A_PAGE = 24


@roles_required(*WATCH)
def search(request: SignedInRequest) -> HttpResponse:
    cameras = list(
        Camera.objects.visible_to(request.user).select_related("site").order_by("site__key", "key")
    )
    chosen = next((camera for camera in cameras if str(camera.pk) == request.GET.get("camera")), None)
    words, only_checked = request.GET.get("q", ""), "checked" in request.GET
    found = having(Caption.objects.visible_to(request.user).of_standing(), words)
    found = found.filter(camera=chosen) if chosen else found
    found = found.filter(state__in=Caption.VOUCHED_FOR) if only_checked else found
    listed = found.select_related("camera", "recording", "incident", "judged_by")
    context = {
        "page": Paginator(listed, A_PAGE).get_page(request.GET.get("page")),
        "cameras": cameras,
        "chosen": chosen,
        "words": words,
        "only_checked": only_checked,
    }
    return render(request, "captioning/search.html", context)


@roles_required(*WATCH)
def of_recording(request: SignedInRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(Recording.objects.visible_to(request.user), pk=pk)
    return render(request, "captioning/panel.html", recording_panel(recording, request.user))


@roles_required(*WATCH)
def of_incident(request: SignedInRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident.objects.visible_to(request.user), pk=pk)
    return render(request, "captioning/panel.html", incident_panel(incident, request.user))
