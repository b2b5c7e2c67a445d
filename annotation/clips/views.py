from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from accounts.guards import SignedInRequest, roles_required
from annotation.clips import imports, labelling, listing, serializers
from annotation.clips.classes import TARGETS
from annotation.clips.cutting import request_clips
from annotation.clips.forms import StretchForm
from annotation.clips.models import MAX_CLIP_S, Clip, ClipImport
from annotation.datasets import uploads, work
from annotation.datasets.table import is_table
from annotation.models import Dataset, Frame
from annotation.roles import CURATE, LABEL, OPEN_TASKS
from footage.models import Camera, Recording
from footage.roles import WATCH
from jobs.models import Job
from vision.errors import BadInput

GRID_SIZE, PAGE_SIZE, SHOWN_JOBS = 48, 50, 5
MAX_CLASSES = 200  # that the page offers


@roles_required(*CURATE)
def dataset(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = _dataset(request, pk)
    if request.method == "POST":
        _act(request, dataset)
        return redirect(request.get_full_path())
    filters = serializers.ClipFilterSerializer(data=request.GET)
    if not filters.is_valid():
        raise BadInput(f"The address has a filter that is not understood: {', '.join(filters.errors)}.")
    wanted = filters.validated_data
    context = {
        "dataset": dataset,
        "total": listing.totals([dataset]).get(pk),
        "page": Paginator(listing.filtered(dataset, wanted), GRID_SIZE).get_page(request.GET.get("page")),
        "wanted": wanted,
        "labels": [(name, title) for name, (title, _) in listing.LABELS.items()],
        "splits": [*Frame.Split.choices, ("none", "No split")],
        "actions": [pair for pair in labelling.ACTIONS.items() if pair[0] != "delete"],
        "jobs": work.jobs_on(dataset).for_listing().order_by("pk")[:SHOWN_JOBS],
        "ended": work.just_ended(Job.objects.visible_to(request.user).filter(url=dataset.get_absolute_url())),
        "imports": dataset.clip_imports.exclude(job=None).select_related("job")[:SHOWN_JOBS],
    }
    return render(request, "clips/dataset.html", context)


@roles_required(*OPEN_TASKS)
@require_safe
@ensure_csrf_cookie
def clip(request: SignedInRequest, pk: int) -> HttpResponse:
    clip = get_object_or_404(
        Clip.objects.visible_to(request.user).select_related("dataset", "labelled_by"), pk=pk
    )
    curates = request.user.has_role(*CURATE)
    others = Clip.objects.filter(dataset=clip.dataset)
    queued = not curates or clip.claimed_by_id == request.user.pk
    if clip.fight is not None and not clip.accepted:
        others = others.filter(listing.LABELS["unreviewed"][1])
    context = {
        "clip": clip,
        "dataset": clip.dataset,
        "curates": curates,
        "queued": queued,
        "splits": Frame.Split.choices,
        "previous": None if queued else others.filter(pk__lt=pk).last(),
        "next": None if queued else others.filter(pk__gt=pk).first(),
    }
    return render(request, "clips/clip.html", context)


@roles_required(*LABEL)
@require_POST
def start(request: SignedInRequest) -> HttpResponse:
    given = serializers.NextClipSerializer(data=request.POST)
    if given.is_valid() and (found := labelling.next_clip(request.user, **given.validated_data)):
        return redirect(found)
    messages.info(request, "There is no other clip for you to label just now.")
    return redirect("annotation:home")


@roles_required(*CURATE)
def cut(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset, recordings = _dataset(request, pk), Recording.objects.visible_to(request.user)
    form = StretchForm(request.POST if request.method == "POST" else None, recordings)
    try:
        if form.is_valid():
            given = {name: value for name, value in form.cleaned_data.items() if value is not None}
            request_clips(dataset, by=request.user, **given)
            return redirect(dataset)
    except BadInput as problem:
        form.add_error(None, str(problem))
    cameras = list(Camera.objects.visible_to(request.user).select_related("site"))
    camera = next((each for each in cameras if str(each.pk) == request.GET.get("camera")), None)
    shown = recordings.filter(**({"camera": camera} if camera else {})).select_related("camera__site")
    context = {
        "dataset": dataset,
        "form": form,
        "page": Paginator(shown, PAGE_SIZE).get_page(request.GET.get("page")),
        "cameras": cameras,
        "camera": camera,
        "may_watch": request.user.has_role(*WATCH),
    }
    return render(request, "clips/cut.html", context)


@roles_required(*CURATE)
@require_safe
@ensure_csrf_cookie
def new_import(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(
        request, "clips/upload.html", {"dataset": _dataset(request, pk), "minutes": MAX_CLIP_S // 60}
    )


@roles_required(*CURATE)
@ensure_csrf_cookie
def import_detail(request: SignedInRequest, pk: UUID) -> HttpResponse:
    row = get_object_or_404(ClipImport.objects.visible_to(request.user).exclude(dataset=None), pk=pk)
    unknown = row.unknown[:MAX_CLASSES]
    if request.method == "POST":
        # A class's name may be anything, so its field goes by its place.
        chosen = {name: request.POST.get(f"class-{place}", "") for place, name in enumerate(unknown)}
        try:
            imports.start(row, request.user, chosen)
        except BadInput as problem:
            messages.error(request, str(problem))
        return redirect(row)
    context = {
        "dataset": row.dataset,
        "row": row,
        "unknown": unknown,
        "targets": list(
            zip(TARGETS, ("Fights", "No fight", "To be labelled", "Leave them out"), strict=True)
        ),
        "page": Paginator(row.report["notes"] if row.report else [], PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
    }
    if row.report or unknown or not uploads.is_open(row):
        return render(request, "clips/import.html", context)
    names = sorted(uploads.files_of(row))
    staged = {"count": len(names), "tables": list(filter(is_table, names))}
    return render(request, "clips/upload.html", {**context, "staged": staged, "minutes": MAX_CLIP_S // 60})


def _act(request: SignedInRequest, dataset: Dataset) -> None:
    given = serializers.ChosenClipsSerializer(data=request.POST)
    if given.is_valid():
        action, ids = given.validated_data["action"], given.validated_data["clips"]
        count = labelling.apply(action, dataset, ids, request.user)
        messages.success(
            request, f"{'Deleted' if action == 'delete' else 'Changed'} {count:,} clip{pluralize(count)}."
        )
    else:
        messages.warning(request, "Select some clips and an action first.")


def _dataset(request: SignedInRequest, pk: int) -> Dataset:
    return get_object_or_404(Dataset.objects.visible_to(request.user), pk=pk, holds=Dataset.Holds.CLIPS)
