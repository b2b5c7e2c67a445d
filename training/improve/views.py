from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.guards import SignedInRequest, roles_required
from footage.models import Camera, Recording
from training.improve import steps
from training.improve.accuracy import overview, side_by_side
from training.improve.progress import Progress
from training.improve.simulated import can_fill
from training.registry import activating
from training.registry.roles import KEEP_MODELS
from vision.errors import BadInput


@roles_required(*KEEP_MODELS)
@require_safe
def list_cameras(request: SignedInRequest) -> HttpResponse:
    page = Paginator(_cameras(request), 50).get_page(request.GET.get("page"))
    return render(request, "improve/cameras.html", {"page": page, "rows": overview(list(page))})


@roles_required(*KEEP_MODELS)
@require_safe
def show_camera(request: SignedInRequest, pk: int) -> HttpResponse:
    camera = get_object_or_404(_cameras(request), pk=pk)
    progress = Progress(camera)
    context = {
        "camera": camera,
        "progress": progress,
        "step": progress.step,
        "can_fill": can_fill(progress.improvement),
    }
    if pair := progress.before_and_after:
        before, after = (one.values["mae"] for one in pair)
        context |= {"levels": side_by_side(pair), "change": abs(after - before) / before if before else None}
    return render(request, "improve/camera.html", context)


@roles_required(*KEEP_MODELS)
@require_POST
def pick(request: SignedInRequest, pk: int) -> HttpResponse:
    return _step(request, pk, lambda camera: steps.pick_frames(camera, request.user))


@roles_required(*KEEP_MODELS)
@require_POST
def fill(request: SignedInRequest, pk: int) -> HttpResponse:
    return _step(request, pk, lambda camera: steps.fill_labels(camera, request.user))


@roles_required(*KEEP_MODELS)
@require_POST
def measure(request: SignedInRequest, pk: int) -> HttpResponse:
    return _step(
        request, pk, lambda camera: steps.measure(camera, request.user, "unreviewed" in request.POST)
    )


@roles_required(*KEEP_MODELS)
@require_POST
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    options = {name: name in request.POST for name in ("quick", "unreviewed")}
    return _step(request, pk, lambda camera: steps.fine_tune(camera, request.user, **options))


@roles_required(*KEEP_MODELS)
@require_POST
def activate(request: SignedInRequest, pk: int) -> HttpResponse:
    def switch(camera: Camera) -> HttpResponse | None:
        run = Progress(camera).run
        if not (run and run.model):
            raise BadInput("No model has been fine-tuned for this camera yet.")
        try:
            activating.activate(run.model, camera=camera, by=request.user)
        except activating.NeedsConfirmation:
            return redirect(f"{reverse('registry:activate', args=[run.model.pk])}?camera={camera.pk}")
        return None

    return _step(request, pk, switch)


def _cameras(request: SignedInRequest) -> QuerySet[Camera]:
    cameras = Camera.objects.visible_to(request.user).select_related("site")
    return cameras.annotate(has_footage=Exists(Recording.objects.filter(camera=OuterRef("pk"))))


def _step(request: SignedInRequest, pk: int, take: Callable[[Camera], object]) -> HttpResponse:
    try:
        if isinstance(outcome := take(get_object_or_404(_cameras(request), pk=pk)), HttpResponse):
            return outcome
    except BadInput as error:
        messages.warning(request, str(error))
    return redirect("improve:camera", pk)
