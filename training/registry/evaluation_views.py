from typing import Any, TypeVar

from django.db import models
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.guards import SignedInRequest, roles_required
from training.registry import comparing
from training.registry.catalogue import all_models
from training.registry.evaluating import MAX_MODELS, delete_evaluation, request_evaluation
from training.registry.forms import EvaluateForm
from training.registry.models import Evaluation
from training.registry.roles import KEEP_MODELS
from training.registry.views import errors_into, sent
from vision.errors import BadInput

Row = TypeVar("Row", bound=models.Model)
EVALUATIONS = Evaluation.objects.select_related("model", "snapshot", "created_by")


@roles_required(*KEEP_MODELS)
def evaluate(request: SignedInRequest) -> HttpResponse:
    on = next(iter(_chosen(request, "on", EVALUATIONS)), None)
    like = _chosen(request, "model", all_models()) or ([on.model] if on else [])
    form = EvaluateForm(sent(request), like=like, on=on, user=request.user)
    if form.is_valid():
        given = form.cleaned_data
        with errors_into(form):
            job = request_evaluation(
                given["models"],
                on or [given["dataset"]],
                request.user,
                given.get("whole", False),
                given["unseen"],
            )
            return redirect("registry:waiting", job.pk)
    return render(request, "registry/evaluate.html", {"form": form, "on": on})


@roles_required(*KEEP_MODELS)
@require_safe
def show_evaluation(request: SignedInRequest, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(EVALUATIONS, pk=pk)
    context = {
        "evaluation": evaluation,
        "model": evaluation.model,
        "plots": comparing.plots([evaluation]),
        "cases": comparing.gallery(evaluation),
        "case_template": f"registry/cases/{evaluation.snapshot.material}.html",
        "leaderboard": comparing.leaderboard(evaluation),
    }
    return render(request, "registry/evaluation.html", context)


@roles_required(*KEEP_MODELS)
@require_safe
def compare(request: SignedInRequest) -> HttpResponse:
    evaluations = _chosen(request, "evaluation", EVALUATIONS)
    if len(evaluations) < 2:
        return redirect(evaluations[0]) if evaluations else redirect("registry:evaluate")
    context: dict[str, Any] = {
        "evaluations": evaluations,
        "comparable": comparing.on_one_test_set(evaluations),
        "flagged": [one for one in evaluations if one.flagged],
        "models_query": "&".join(f"model={one.model_id}" for one in evaluations),
        "lines": comparing.score_lines(evaluations),
        "plots": comparing.plots(evaluations),
    }
    return render(request, "registry/compare.html", context)


@roles_required(*KEEP_MODELS)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(EVALUATIONS, pk=pk)
    delete_evaluation(evaluation, request.user)
    return redirect(evaluation.model)


def _chosen(request: SignedInRequest, name: str, among: QuerySet[Row]) -> list[Row]:
    """The rows whose ids the address gives, in its order."""
    given = list(dict.fromkeys(request.GET.getlist(name)))
    if len(given) > MAX_MODELS:
        raise BadInput(f"Up to {MAX_MODELS} models can be compared at once.")
    rows = among.in_bulk([int(pk) for pk in given if pk.isdecimal() and len(pk) < 19])
    if len(rows) < len(given):
        raise Http404
    return [rows[int(pk)] for pk in given]
