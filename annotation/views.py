from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from accounts.guards import SignedInRequest, roles_required
from annotation import progress, queue, summaries, workflow
from annotation.forms import ChosenDatasetForm, ShareForm
from annotation.models import Dataset, Frame, Task
from annotation.quality import pair_of
from annotation.roles import CURATE, LABEL, REVIEW
from annotation.tasks import visit
from vision.errors import BadInput
from vision.labels import MARKS

PAGE = 50


@roles_required(*LABEL)
@require_safe
def home(request: SignedInRequest) -> HttpResponse:
    context = {"own": summaries.own_work(request.user), **summaries.last_day_of(request.user)}
    return render(request, "annotation/home.html", context)


@roles_required(*LABEL)
@require_POST
def start(request: SignedInRequest) -> HttpResponse:
    if task := queue.next_task(request.user, _chosen_dataset(request.POST)):
        return redirect(task)
    messages.info(request, "There is no frame there for you to label just now.")
    return redirect("annotation:home")


@roles_required(*REVIEW)
@require_POST
def start_review(request: SignedInRequest) -> HttpResponse:
    if task := queue.next_review(request.user, _chosen_dataset(request.POST)):
        return redirect(task)
    messages.info(
        request, "No frame is waiting, apart from any that you skipped or that another lead has open."
    )
    return redirect("annotation:review_queue")


@roles_required(*REVIEW)
@require_safe
def review_queue(request: SignedInRequest) -> HttpResponse:
    dataset = _chosen_dataset(request.GET)
    page = Paginator(summaries.to_review(dataset).values_list("pk", flat=True), PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "page": page,
        "frames": summaries.for_listing(Frame.objects.filter(pk__in=list(page))).order_by("submitted_at"),
        "chosen": dataset,
        "datasets": summaries.datasets_to_review(),
        "low_agreement": progress.LOW_AGREEMENT,
    }
    return render(request, "annotation/review_queue.html", context)


@roles_required(*CURATE)
@require_safe
def overview(request: SignedInRequest) -> HttpResponse:
    page = Paginator(Dataset.of_frames.visible_to(request.user), PAGE).get_page(request.GET.get("page"))
    return render(request, "annotation/progress.html", {"page": page, "rows": summaries.with_totals(page)})


@roles_required(*CURATE)
def dashboard(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.of_frames.visible_to(request.user), pk=pk)
    leads = request.user.has_role(*REVIEW)
    form = ShareForm(request.POST if request.method == "POST" else None)
    if form.is_bound and not leads:
        raise PermissionDenied
    if form.is_valid():
        _share(request, dataset, form)
        return redirect("annotation:dashboard", pk)
    context = {**summaries.dashboard_of(dataset), "form": form if leads else None}
    return render(request, "annotation/dashboard.html", context)


@roles_required(*CURATE)
@require_safe
def frame(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(visit(get_object_or_404(Frame.objects.visible_to(request.user), pk=pk), request.user))


@roles_required(*CURATE)
@require_safe
def comparison(request: SignedInRequest, pk: UUID) -> HttpResponse:
    task = get_object_or_404(Task.objects.filter(kind__in=Task.BLIND).exclude(submitted_at=None), pk=pk)
    if not (pair := pair_of(task)):
        raise Http404
    context = {
        "task": task,
        "own": visit(task.frame, request.user),
        "sides": [
            (pair.first.user if pair.first else "The gold answer", pair.reference),
            (task.user, pair.own),
        ],
        "marks": ["ignored", *MARKS],
        "low_agreement": progress.LOW_AGREEMENT,
    }
    return render(request, "annotation/comparison.html", context)


def _share(request: SignedInRequest, dataset: Dataset, form: ShareForm) -> None:
    to = form.cleaned_data["to"]
    try:
        given = workflow.assign(queue.unassigned(dataset)[: form.cleaned_data["frames"]], to, request.user)
    except BadInput:
        messages.warning(request, "Every frame has been given to someone already.")
    else:
        messages.success(request, f"{given:,} frame{pluralize(given)} assigned to {to}.")


def _chosen_dataset(given: QueryDict) -> Dataset | None:
    form = ChosenDatasetForm(given)
    if not form.is_valid():
        raise Http404
    return form.cleaned_data["dataset"]
