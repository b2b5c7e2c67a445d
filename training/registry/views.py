"""The pages of models. Those of evaluations are in `evaluation_views`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from accounts.guards import SignedInRequest, roles_required
from footage.names import name_key
from jobs.models import Job
from training.registry import activating, catalogue
from training.registry.catalogue import all_models
from training.registry.forms import EditForm, ReanalyseForm, ScopeForm, UploadForm
from training.registry.handlers import EVALUATE, UPLOAD
from training.registry.lineage import ancestors_of
from training.registry.models import Activation, Evaluation
from training.registry.reanalysis import request_reanalysis
from training.registry.roles import KEEP_MODELS, ROLE_TITLES
from training.registry.starters import card_html
from training.registry.uploading import upload
from training.registry.usage import Usage
from vision.errors import BadInput
from vision.kinds.table import kind_named

PAGE_SIZE = 50


@contextmanager
def errors_into(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        form.add_error(None, str(error))


def sent(request: SignedInRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@roles_required(*KEEP_MODELS)
@require_safe
def list_models(request: SignedInRequest) -> HttpResponse:
    usage, words, role = Usage(), request.GET.get("q", "").strip()[:100], request.GET.get("role", "")
    models = catalogue.of_role(all_models(), role) if role in ROLE_TITLES else all_models()
    if words:
        key = name_key(words)
        models = models.filter(Q(key__contains=key) | Q(kind__contains=key) | Q(description__icontains=words))
    page = Paginator(models, PAGE_SIZE).get_page(request.GET.get("page"))
    scored = Evaluation.objects.current().filter(model__in=[model.pk for model in page])
    latest = Evaluation.objects.for_listing().filter(
        pk__in=scored.values("model").annotate(last=Max("pk")).values("last")
    )
    evaluations = {one.model_id: one for one in latest}
    rows = [(model, evaluations.get(model.pk), usage.places_of(model)) for model in page]
    context = {"usage": usage, "page": page, "rows": rows, "roles": ROLE_TITLES, "role": role, "words": words}
    context["cameras_shown"] = ":" if "cameras" in request.GET else ":5"
    return render(request, "registry/list.html", context)


@roles_required(*KEEP_MODELS)
@require_safe
def show_model(request: SignedInRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(all_models().select_related("created_by"), pk=pk)
    context = {
        "model": model,
        "kind": kind_named(model.kind),
        "places": Usage().places_of(model),
        "evaluations": model.evaluations.for_listing().select_related("snapshot")[:PAGE_SIZE],
        "ancestors": ancestors_of(model),
        "children": model.children.all()[:PAGE_SIZE],
        "cameras": model.cameras.all(),
        "activations": model.activations.for_listing()[:10],
        "card": card_html(model),
    }
    return render(request, "registry/model.html", context)


@roles_required(*KEEP_MODELS)
def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(all_models(), pk=pk)
    form = EditForm(sent(request), initial={"name": model.name, "description": model.description})
    form.fields["name"].disabled = model.is_starter
    if form.is_valid():
        with errors_into(form):
            catalogue.edit_model(model, by=request.user, **form.cleaned_data)
            return redirect(model)
    return render(request, "registry/edit.html", {"model": model, "form": form})


@roles_required(*KEEP_MODELS)
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(all_models(), pk=pk)
    if request.method == "POST":
        catalogue.delete_model(model, request.user)
        messages.success(request, f"{model} was deleted.")
        return redirect("registry:list")
    return render(request, "registry/delete.html", {"model": model, "reason": catalogue.why_kept(model)})


@roles_required(*KEEP_MODELS)
def activate(request: SignedInRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(all_models(), pk=pk)
    scope = ScopeForm(request.GET, model=model, user=request.user)
    camera, refusal = scope.cleaned_data["camera"] if scope.is_valid() else None, ""
    is_placed = scope.is_valid() and bool(camera or not model.per_camera)
    chosen = request.POST.getlist("roles") if request.method == "POST" else model.roles
    if request.method == "POST" and scope.is_valid():
        try:
            activating.activate(model, chosen, camera, request.user, "confirmed" in request.POST)
        except BadInput as error:
            refusal = str(error)
        else:
            where = activating.scope_of(camera)
            messages.success(request, f"{model} is now in use for {where}. Earlier results are unchanged.")
            return redirect(model)
    switches = activating.switches(model, model.roles, camera) if is_placed else []
    view_doubts = activating.view_doubts(model, camera)
    context = {
        "model": model,
        "scope": scope,
        "where": activating.scope_of(camera),
        "switches": switches,
        "chosen": chosen,
        "view_doubts": view_doubts,
        "in_doubt": view_doubts or any(switch.doubts for switch in switches),
        "refusal": refusal,
    }
    return render(request, "registry/activate.html", context)


@roles_required(*KEEP_MODELS)
@require_POST
def roll_back(request: SignedInRequest, pk: int) -> HttpResponse:
    activation = get_object_or_404(Activation, pk=pk)
    undone = activating.roll_back(activation, request.user)
    roles = " and ".join(one.role_title.lower() for one in reversed(undone))
    messages.success(request, f"Rolled back the {roles} of {activating.scope_of(activation.camera)}.")
    return redirect("registry:list")


@roles_required(*KEEP_MODELS)
@require_POST
def release(request: SignedInRequest, pk: int) -> HttpResponse:
    activation = get_object_or_404(Activation, pk=pk, state=Activation.State.CURRENT, camera__isnull=False)
    assert activation.camera
    activating.release(activation.camera, [activation.role], request.user)
    messages.success(
        request, f"{activation.camera} now uses the {activation.role_title.lower()} of all cameras."
    )
    return redirect("registry:list")


@roles_required(*KEEP_MODELS)
@require_safe
def history(request: SignedInRequest) -> HttpResponse:
    page = Paginator(Activation.objects.for_listing(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "registry/history.html", {"page": page})


@roles_required(*KEEP_MODELS)
def upload_bundle(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(sent(request), request.FILES or None)
    if form.is_valid():
        with errors_into(form):
            return redirect("registry:waiting", upload(by=request.user, **form.cleaned_data).pk)
    return render(request, "registry/upload.html", {"form": form})


@roles_required(*KEEP_MODELS)
def reanalyse(request: SignedInRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(all_models(), pk=pk)
    form = ReanalyseForm(sent(request), model=model)
    if form.is_valid():
        camera, days = form.cleaned_data["camera"], form.cleaned_data["days"]
        since = timezone.now() - timedelta(days=days) if days else None
        with errors_into(form):
            request_reanalysis(model, camera, since, None, request.user)
            return redirect("jobs:list")
    return render(request, "registry/reanalyse.html", {"model": model, "form": form})


@roles_required(*KEEP_MODELS)
@require_safe
def waiting(request: SignedInRequest, pk: int) -> HttpResponse:
    """Shows an upload or an evaluation at work. The page's script moves on to the result."""
    job = get_object_or_404(Job.objects.visible_to(request.user), pk=pk, name__in=[EVALUATE, UPLOAD])
    return render(request, "registry/waiting.html", {"job": job, "is_upload": job.name == UPLOAD})
