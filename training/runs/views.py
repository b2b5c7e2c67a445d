from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.guards import SignedInRequest, roles_required
from accounts.models import User
from jobs.controls import cancel_job, retry_job
from jobs.models import Job
from training.registry.comparing import score_lines
from training.registry.evaluating import comparison_path
from training.registry.roles import KEEP_MODELS, ROLE_TITLES
from training.runs.curves import plots_of
from training.runs.forms import RunForm
from training.runs.launching import delete_run, launch
from training.runs.models import Run, RunQuerySet
from training.runs.orders import check
from training.runs.parameters import parameters_of, starting_values
from training.runs.results import across_folds, evaluations_of, headline, with_scores
from vision.errors import BadInput
from vision.kinds.roles import Material
from vision.kinds.table import TABLE, kind_named, kinds

LOG_LINES_SHOWN = 100
HEADINGS = {
    Material.PEOPLE: "Counting and finding people",
    Material.CLIPS: "Fights",
    Material.TRAJECTORIES: "Flow",
    Material.CAPTIONS: "Captions",
}


@roles_required(*KEEP_MODELS)
@require_safe
def list_runs(request: SignedInRequest) -> HttpResponse:
    page = Paginator(with_scores(_runs(request)), 50).get_page(request.GET.get("page"))
    rows = [(run, headline(run)) for run in page]
    live = any(run.job and run.job.is_unfinished for run in page)
    return render(request, "runs/list.html", {"page": page, "rows": rows, "live": live})


@roles_required(*KEEP_MODELS)
def new_run(request: SignedInRequest) -> HttpResponse:
    if not {"kind", "clone"} & set(request.GET):
        return render(request, "runs/kinds.html", {"groups": _kind_groups()})
    form = _form(request)
    if form.is_valid():
        try:
            return redirect(launch(form.order(), request.user))
        except BadInput as error:
            form.add_error(None, str(error))
    return render(request, "runs/new.html", {"form": form})


@roles_required(*KEEP_MODELS)
@require_POST
def check_run(request: SignedInRequest) -> HttpResponse:
    """The part of the form's page that says what the run would learn from, or why it cannot start."""
    form = _form(request)
    context: dict[str, Any] = {}
    if form.is_valid():
        try:
            context["checked"] = check(form.order())
        except BadInput as error:
            context["problems"] = [error]
    elif "datasets" not in form.errors:
        context["problems"] = [f"{field.label}: {field.errors[0]}" for field in form if field.errors]
    return render(request, "runs/parts/check.html", context)


@roles_required(*KEEP_MODELS)
@require_safe
def show_run(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(with_scores(_runs(request)), pk=pk)
    assert run.job
    own, others = evaluations_of(run)
    evaluations = [own, *others] if own else []
    lines = list(run.job.log.reverse()[:LOG_LINES_SHOWN])
    context = {
        "run": run,
        "job": run.job,
        "kind": kind_named(run.kind),
        "plots": plots_of(run),
        "evaluations": evaluations,
        "scores": score_lines(evaluations),
        "comparison": comparison_path([one.pk for one in evaluations]),
        "folds": across_folds(run),
        "folds_flagged": sum(fold["flagged"] for fold in run.folds),
        "parameters": _parameters(run),
        "lines": lines[::-1],
        "log_is_cut": len(lines) == LOG_LINES_SHOWN,
    }
    return render(request, "runs/run.html", context)


@roles_required(*KEEP_MODELS)
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    return _control(request, pk, cancel_job)


@roles_required(*KEEP_MODELS)
@require_POST
def resume(request: SignedInRequest, pk: int) -> HttpResponse:
    return _control(request, pk, retry_job)


@roles_required(*KEEP_MODELS)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    delete_run(get_object_or_404(_runs(request), pk=pk), request.user)
    messages.success(request, f"Run {pk} was deleted.")
    return redirect("runs:list")


def _runs(request: SignedInRequest) -> RunQuerySet:
    return Run.objects.visible_to(request.user).for_listing()


def _control(request: SignedInRequest, pk: int, action: Callable[[Job, User], None]) -> HttpResponse:
    run = get_object_or_404(_runs(request), pk=pk)
    assert run.job
    try:
        action(run.job, request.user)
    except BadInput as error:
        messages.warning(request, str(error))
    return redirect(run)


def _form(request: SignedInRequest) -> RunForm:
    asked, cloned = request.GET, None
    if number := asked.get("clone"):
        cloned = get_object_or_404(_runs(request), pk=number[:18] if number.isdecimal() else 0)
    initial = {"preset": asked.get("preset"), "datasets": asked.getlist("dataset")}
    data = (request.POST, request.FILES) if request.method == "POST" else ()
    kind = cloned.kind if cloned else asked.get("kind", next(iter(TABLE)))
    return RunForm(kind, request.user, cloned, *data, initial=initial)


def _kind_groups() -> dict[str, list[dict[str, Any]]]:
    groups: dict[str, list[dict[str, Any]]] = {}
    for name, kind in kinds().items():
        card = {"name": name, "kind": kind, "roles": [ROLE_TITLES[role] for role in kind.roles]}
        groups.setdefault(HEADINGS[kind.material], []).append(card)
    return groups


def _parameters(run: Run) -> list[dict[str, Any]]:
    kind = kind_named(run.kind)
    known, defaults = parameters_of(kind), starting_values(kind, "")
    return [
        {
            "title": known[name].title if name in known else name,
            "value": value,
            "changed": value != defaults.get(name),
        }
        for name, value in run.parameters.items()
    ]
