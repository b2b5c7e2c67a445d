from contextlib import suppress

from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from accounts.guards import SignedInRequest, roles_required
from footage.models import Camera, Recording, RecordingQuerySet
from footage.roles import MANAGE, WATCH
from inference.kinds import Kind, Severity
from inference.models import Analysis
from review.board import board_of, opening_of
from review.listing import with_results
from review.status import status_of
from review.summary import cameras_of
from review.tiles import TILE_S, tile

RECORDINGS_A_PAGE = 24
LAYERS = (
    ("body", "Bodies", True),
    ("head_shoulder", "Head-shoulders", False),
    ("head", "Heads", False),
    ("tracks", "Tracks", True),
    ("heat", "Heat map", False),
    ("lines", "Lines", True),
    ("zones", "Zones", True),
)
LANES = (
    ("fight", "Fight", True),
    ("dispersal", "Dispersal", False),
    ("load", "Crowd level", False),
    ("per_m2", "Zone density", True),
    ("flow", "Flow", True),
    ("speed", "Speed", False),
    ("kinetic_energy", "Kinetic energy", False),
    ("density", "Density", False),
    ("entropy", "Entropy", False),
)


@roles_required(*WATCH)
@require_safe
@never_cache
def show_timeline(request: SignedInRequest) -> HttpResponse:
    everywhere = cameras_of(request.user)
    cameras = [
        camera for camera in everywhere if str(camera.site_id) == request.GET.get("site")
    ] or everywhere
    span, opening = opening_of(request.user, cameras, request.GET)
    context = {
        "cameras": cameras,
        "sites": list(dict.fromkeys(camera.site for camera in everywhere)),
        "site": None if cameras is everywhere else cameras[0].site,
        "board": board_of(cameras, *span),
        "opening": opening,
        "judges": request.user.has_role(*MANAGE),
        "kinds": Kind.choices,
        "severities": Severity.choices,
    }
    return render(request, "review/timeline.html", context)


@roles_required(*WATCH)
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    cameras = list(
        Camera.objects.visible_to(request.user).select_related("site").order_by("site__key", "key")
    )
    chosen = next((camera for camera in cameras if str(camera.pk) == request.GET.get("camera")), None)
    recordings = _recordings(request).filter(camera=chosen) if chosen else _recordings(request)
    only_incidents = "incidents" in request.GET
    if only_incidents:
        found = Analysis.objects.filter(current=True, findings__isnull=False)
        recordings = recordings.filter(pk__in=found.values("recording"))
    page = Paginator(recordings, RECORDINGS_A_PAGE).get_page(request.GET.get("page"))
    context = {"cameras": cameras, "chosen": chosen, "only_incidents": only_incidents, "page": page}
    return render(request, "review/index.html", context | {"rows": with_results(page)})


@roles_required(*WATCH)
@require_safe
@never_cache
def show_recording(request: SignedInRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(_recordings(request), pk=pk)
    others = Recording.objects.visible_to(request.user).filter(camera=recording.camera_id)
    context = {
        "recording": recording,
        "status": status_of(recording, request.user),
        "earlier": others.filter(starts_at__lt=recording.starts_at).first(),
        "later": others.filter(starts_at__gt=recording.starts_at).last(),
        "layers": LAYERS,
        "lanes": LANES,
    }
    return render(request, "review/recording.html", context)


@roles_required(*WATCH)
@require_safe
@never_cache
def show_status(request: SignedInRequest, pk: int) -> HttpResponse:
    return JsonResponse(status_of(get_object_or_404(_recordings(request), pk=pk), request.user))


@roles_required(*WATCH)
@require_safe
@never_cache
def show_overlay(request: SignedInRequest, pk: int, index: int) -> HttpResponse:
    analysis = _analysis(request, pk)
    name = analysis.chunks.filter(index=index).values_list("overlay", flat=True).first()
    # A gap has no file, and one that a job replaced a moment ago is fetched again with the next status.
    with suppress(FileNotFoundError):
        if name:
            with default_storage.open(name) as file:
                return HttpResponse(file.read(), "application/json", headers={"Content-Encoding": "gzip"})
    return JsonResponse({"samples": []})


@roles_required(*WATCH)
@require_safe
@never_cache
@gzip_page
def show_tile(request: SignedInRequest, pk: int, level: int, index: int) -> HttpResponse:
    if level >= len(TILE_S):
        raise Http404
    return JsonResponse(tile(_analysis(request, pk), level, index))


def _recordings(request: SignedInRequest) -> RecordingQuerySet:
    return Recording.objects.visible_to(request.user).select_related("camera__site")


def _analysis(request: SignedInRequest, pk: int) -> Analysis:
    return get_object_or_404(Analysis.objects.visible_to(request.user).only("perceived_chunks"), pk=pk)
