from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, OuterRef, Prefetch, Subquery
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie

from accounts.guards import SignedInRequest, roles_required
from footage import deleting
from footage.cameras import default_site, save_camera, save_site
from footage.forms import CameraForm, RateForm, SiteForm, StartForm
from footage.models import Camera, Recording, Site, Zone
from footage.playback import playback_of
from footage.recordings import set_rate, set_start
from footage.roles import KNOW_CAMERAS, MANAGE, SET_UP, WATCH
from footage.scene import scene_of
from footage.start_time import stated_start
from vision.errors import BadInput
from vision.video import limits

PAGE_SIZE = 50


@roles_required(*KNOW_CAMERAS)
def cameras(request: SignedInRequest) -> HttpResponse:
    latest = Recording.objects.visible_to(request.user).filter(camera=OuterRef("pk")).values("pk")[:1]
    listed = Camera.objects.visible_to(request.user).annotate(
        recording_count=Count("recordings"), latest_id=Subquery(latest)
    )
    sites = Site.objects.visible_to(request.user).prefetch_related(
        Prefetch("cameras", listed.order_by("key"))
    )
    return render(request, "footage/cameras.html", {"sites": sites})


@roles_required(*KNOW_CAMERAS)
def camera(request: SignedInRequest, pk: int) -> HttpResponse:
    camera = _camera(request, pk)
    recordings = camera.recordings.visible_to(request.user)
    context = {
        "camera": camera,
        "scene": scene_of(camera),
        "latest": recordings.first(),
        "page": Paginator(recordings, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "footage/camera.html", context)


@roles_required(*SET_UP)
def edit_camera(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    camera = None if pk is None else _camera(request, pk)
    sites = Site.objects.visible_to(request.user)
    initial = {} if camera else {"site": request.GET.get("site")}
    form = CameraForm(request.POST or None, instance=camera, sites=sites, initial=initial)

    def save() -> None:
        if "time_zone" in form.cleaned_data:
            form.instance.site = default_site(form.cleaned_data["time_zone"], request.user)
        save_camera(form.instance, request.user)

    context = {"form": form, "name": camera and camera.name, "pk": pk}
    return (
        redirect(form.instance)
        if _saved(form, save)
        else render(request, "footage/camera_form.html", context)
    )


@roles_required(*SET_UP)
def edit_site(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    site = None if pk is None else get_object_or_404(Site.objects.visible_to(request.user), pk=pk)
    form = SiteForm(request.POST or None, instance=site)
    context = {"form": form, "name": site and site.name, "pk": pk}
    if _saved(form, lambda: save_site(form.instance, request.user)):
        return redirect("footage:cameras")
    return render(request, "footage/site_form.html", context)


@roles_required(*MANAGE)
@ensure_csrf_cookie
def scene(request: SignedInRequest, pk: int) -> HttpResponse:
    camera = _camera(request, pk)
    context = {"camera": camera, "scene": scene_of(camera), "latest": camera.recordings.first()}
    return render(request, "footage/scene.html", context | {"uses": Zone.Use.choices})


@roles_required(*WATCH)
@ensure_csrf_cookie
def upload(request: SignedInRequest) -> HttpResponse:
    cameras = list(
        Camera.objects.visible_to(request.user).select_related("site").order_by("site__key", "key")
    )
    context = {
        "cameras": cameras,
        "chosen": str(cameras[0].pk) if len(cameras) == 1 else request.GET.get("camera"),
        "sites": Site.objects.visible_to(request.user),
        "max_gb": limits.MAX_BYTES // 10**9,
        "max_hours": limits.MAX_HOURS,
    }
    return render(request, "footage/upload.html", context)


@roles_required(*WATCH)
def recording(request: SignedInRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(
        Recording.objects.visible_to(request.user).select_related("camera__site"), pk=pk
    )
    posted, by = request.POST, request.user
    start = StartForm(posted if "starts_at" in posted else None, recording)
    rate = RateForm(posted if "rate" in posted else None, initial={"rate": recording.rate})
    if "from_file" in posted:
        set_start(recording, None, by)
    if (
        "from_file" in posted
        or _saved(start, lambda: set_start(recording, start.cleaned_data["starts_at"], by))
        or _saved(rate, lambda: set_rate(recording, rate.cleaned_data["rate"], by))
    ):
        messages.success(request, "Saved.")
        return redirect(recording)
    stated = stated_start(recording)
    context = {
        "recording": recording,
        "playback": playback_of(recording),
        "stated": stated,
        "start": start,
        "choices": start.buttons([] if recording.time_known else stated.choices),
        "rate": rate,
    }
    return render(request, "footage/recording.html", context)


@roles_required(*SET_UP)
def delete_site(request: SignedInRequest, pk: int) -> HttpResponse:
    return _confirm_deleting(request, get_object_or_404(Site.objects.visible_to(request.user), pk=pk))


@roles_required(*SET_UP)
def delete_camera(request: SignedInRequest, pk: int) -> HttpResponse:
    return _confirm_deleting(request, _camera(request, pk))


@roles_required(*MANAGE)
def delete_recording(request: SignedInRequest, pk: int) -> HttpResponse:
    return _confirm_deleting(request, get_object_or_404(Recording.objects.visible_to(request.user), pk=pk))


def _confirm_deleting(request: SignedInRequest, subject: deleting.Deletable) -> HttpResponse:
    if request.method == "POST":
        try:
            deleting.delete(subject, request.user)
        except BadInput as error:
            messages.error(request, str(error))
        else:
            messages.success(request, f"Deleted “{subject}”.")
            return redirect(subject.camera if isinstance(subject, Recording) else "footage:cameras")
    context = {
        "subject": subject,
        "kind": subject._meta.verbose_name,
        "along": deleting.consequences(subject),
    }
    return render(request, "footage/delete.html", context)


def _camera(request: SignedInRequest, pk: int) -> Camera:
    return get_object_or_404(Camera.objects.visible_to(request.user).select_related("site"), pk=pk)


def _saved(form: BaseForm, save: Callable[[], Any]) -> bool:
    """Saves a valid form. A refusal becomes the form's error."""
    try:
        if form.is_valid():
            transaction.atomic()(save)()
    except BadInput as error:
        form.add_error(None, str(error))
    return form.is_valid()
