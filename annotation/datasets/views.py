from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.guards import SignedInRequest, roles_required
from annotation.clips import listing as clips
from annotation.datasets import bulk, forms, listing, uploads, work
from annotation.datasets.deleting import delete_dataset
from annotation.datasets.editing import save_dataset
from annotation.datasets.images import MAX_STILL_MB, image_url
from annotation.datasets.models import StillUpload
from annotation.datasets.sampling import request_frames
from annotation.datasets.table import is_table
from annotation.models import Dataset, Frame, Revision
from annotation.progress import totals
from annotation.roles import CURATE
from footage.models import Camera, Recording, local_text
from footage.roles import WATCH
from jobs.models import Job
from vision.errors import BadInput

GRID_SIZE = 60
PAGE_SIZE = 50
SHOWN_JOBS = 5


@roles_required(*CURATE)
@require_safe
def datasets(request: SignedInRequest) -> HttpResponse:
    page = Paginator(listing.with_covers(Dataset.objects.visible_to(request.user)), 24).get_page(
        request.GET.get("page")
    )
    counted: dict[int, Any] = {**totals(page), **clips.totals(page), **listing.trajectory_totals(page)}
    rows = [
        (each, counted[each.pk], each.cover_id and _thumbnail(Frame(each.cover_id, image=each.cover)))
        for each in page
    ]
    return render(request, "datasets/list.html", {"page": page, "rows": rows})


@roles_required(*CURATE)
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    dataset = None if pk is None else _any_dataset(request, pk)
    posted = request.POST if request.method == "POST" else None
    if pk:
        form = forms.DatasetForm(posted, instance=_any_dataset(request, pk))
    else:
        form = forms.NewDatasetForm(posted, initial={"holds": request.GET.get("holds", Dataset.Holds.FRAMES)})
    try:
        if form.is_valid():
            return redirect(save_dataset(form.instance, request.user))
    except BadInput as problem:
        form.add_error("name", str(problem))
    return render(request, "datasets/form.html", {"form": form, "dataset": dataset})


@roles_required(*CURATE)
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = _any_dataset(request, pk)
    revisions = Revision.objects.filter(frame__dataset=dataset).count()
    others = 0 if dataset.holds == Dataset.Holds.FRAMES else getattr(dataset, dataset.holds).count()
    form = forms.DeleteForm(request.POST if request.method == "POST" else None, dataset)
    if form.is_bound and (not (revisions or others) or form.is_valid()):
        delete_dataset(dataset, request.user)
        messages.success(request, f"Deleted “{dataset}”.")
        return redirect("annotation:datasets")
    context = {"dataset": dataset, "total": totals([dataset])[pk], "revisions": revisions, "form": form}
    return render(request, "datasets/delete.html", {**context, "others": others})


@roles_required(*CURATE)
def dataset(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = _any_dataset(request, pk)
    if dataset.holds != Dataset.Holds.FRAMES:
        return redirect(dataset)
    filters = listing.FrameFilterSerializer(data=request.GET)
    if not filters.is_valid():
        raise BadInput(f"The address has a filter that is not understood: {', '.join(filters.errors)}.")
    wanted = filters.validated_data
    frames = listing.filtered(dataset, wanted)
    if request.method == "POST":
        _act(request, dataset, frames)
        return redirect(request.get_full_path())
    # Before the frames, or a job that ends in between would leave a stale page that never refreshes.
    working = list(work.jobs_on(dataset).for_listing().order_by("pk")[:SHOWN_JOBS])
    page = Paginator(frames.values_list("pk", flat=True), GRID_SIZE).get_page(request.GET.get("page"))
    jobs = Job.objects.visible_to(request.user).filter(url=dataset.get_absolute_url())
    context = {
        "dataset": dataset,
        "total": totals([dataset])[pk],
        "page": page,
        "tiles": [(frame, _thumbnail(frame), _when(frame)) for frame in listing.in_full(list(page))],
        "wanted": wanted,
        "menus": listing.menus(dataset, wanted),
        "actions": bulk.actions_for(request.user),
        "jobs": working,
        "ended": work.just_ended(jobs),
        "uploads": dataset.still_uploads.exclude(job=None).select_related("job")[:SHOWN_JOBS],
        "may_watch": request.user.has_role(*WATCH),
    }
    return render(request, "datasets/dataset.html", context)


@roles_required(*CURATE)
def sample(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = _dataset(request, pk)
    form = forms.SamplingForm(request.POST if request.method == "POST" else None, request.user)
    try:
        if form.is_valid():
            given = form.cleaned_data
            how = {given["method"]: given[given["method"]]}
            request_frames(dataset, list(given["recordings"]), request.user, split=given["split"], **how)
            return redirect(dataset)
    except BadInput as problem:
        form.add_error(None, str(problem))
    cameras = list(Camera.objects.visible_to(request.user).select_related("site"))
    camera = next((each for each in cameras if str(each.pk) == request.GET.get("camera")), None)
    recordings = Recording.objects.visible_to(request.user).filter(**({"camera": camera} if camera else {}))
    page = Paginator(recordings.select_related("camera__site"), PAGE_SIZE).get_page(request.GET.get("page"))
    held = listing.frames_by_recording(dataset, list(page))
    context = {
        "dataset": dataset,
        "form": form,
        "page": page,
        "rows": [
            (each, held.get(each.pk), str(each.pk) in request.POST.getlist("recordings")) for each in page
        ],
        "cameras": cameras,
        "camera": camera,
        "may_watch": request.user.has_role(*WATCH),
    }
    return render(request, "datasets/sample.html", context)


@roles_required(*CURATE)
@require_safe
@ensure_csrf_cookie
def add_stills(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "datasets/stills.html", _upload_context(request, _dataset(request, pk)))


@roles_required(*CURATE)
@require_safe
@ensure_csrf_cookie
def still_upload(request: SignedInRequest, pk: str) -> HttpResponse:
    upload = get_object_or_404(
        StillUpload.objects.visible_to(request.user).select_related("dataset", "job"), pk=pk
    )
    context = {
        "dataset": upload.dataset,
        "upload": upload,
        "page": Paginator(upload.remarks.all(), 2 * PAGE_SIZE).get_page(request.GET.get("page")),
    }
    if not uploads.is_open(upload):
        return render(request, "datasets/report.html", context)
    names = sorted(uploads.files_of(upload))
    staged = {"count": len(names), "tables": list(filter(is_table, names))}
    context |= {**_upload_context(request, upload.dataset, upload), "staged": staged}
    return render(request, "datasets/stills.html", context)


def _upload_context(
    request: SignedInRequest, dataset: Dataset, upload: StillUpload | None = None
) -> dict[str, Any]:
    cameras = {*Camera.objects.visible_to(request.user), *listing.cameras_in(dataset)}
    return {
        "dataset": dataset,
        "form": forms.StillOptionsForm(instance=upload),
        "cameras": sorted({camera.name for camera in cameras}),
        "max_mb": MAX_STILL_MB,
    }


def _act(request: SignedInRequest, dataset: Dataset, frames: Any) -> None:
    form = forms.SelectionForm(request.POST)
    try:
        if not form.is_valid() or not (form.cleaned_data["matching"] or form.cleaned_data["frames"]):
            raise BadInput("Select some frames first.")
        if not form.cleaned_data["matching"]:
            frames = dataset.frames.filter(pk__in=form.cleaned_data["frames"])
        elif frames.count() != form.cleaned_data["matching"]:
            raise BadInput("Nothing was done, since the frames have changed. Look at them, and select again.")
        messages.success(request, bulk.apply(form.cleaned_data["action"], dataset, frames, request.user))
    except BadInput as problem:
        messages.warning(request, str(problem))


def _dataset(request: SignedInRequest, pk: int) -> Dataset:
    return get_object_or_404(Dataset.of_frames.visible_to(request.user), pk=pk)


def _any_dataset(request: SignedInRequest, pk: int) -> Dataset:
    return get_object_or_404(Dataset.objects.visible_to(request.user), pk=pk)


def _thumbnail(frame: Frame) -> str:
    return image_url(frame, "annotation:frame_thumbnail")


def _when(frame: Frame) -> str:
    if frame.taken_at is None:
        return "" if frame.source_s is None else f"at {frame.source_s:.1f} s"
    return local_text(frame.taken_at, frame.camera.site.zone if frame.camera else ZoneInfo("UTC"))
