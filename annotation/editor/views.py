from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts.guards import SignedInRequest, roles_required
from annotation.editor import guide
from annotation.editor.prelabelling import request_prelabels
from annotation.models import Dataset, Task
from annotation.roles import CURATE, OPEN_TASKS, REVIEW
from vision.errors import BadInput
from vision.labels import ROUNDING_PX


@roles_required(*OPEN_TASKS)
def editor(request: SignedInRequest, pk: UUID) -> HttpResponse:
    from vision.assistance.proportions import proportions

    user = request.user
    task = get_object_or_404(Task.objects.visible_to(user).select_related("dataset"), pk=pk)
    urls = {
        "api": reverse("annotation:api_next").removesuffix("queue/next/"),
        "home": reverse("annotation:home"),
        "review": reverse("annotation:review_queue"),
        "sign_in": reverse("accounts:sign_in"),
    }
    setup = {
        "task": task.pk,
        "owner": user.pk,
        "urls": urls,
        "rounding_px": ROUNDING_PX,
        "proportions": proportions(),
    }
    context = {
        "setup": setup,
        "dataset": task.dataset,
        "leave_url": task.dataset.get_absolute_url() if task.kind == Task.Kind.VISIT else urls["home"],
        "leads": user.has_role(*REVIEW),
        "sections": guide.sections(),
    }
    return render(request, "annotation/editor/editor.html", context)


@roles_required(*OPEN_TASKS)
def show_guide(request: SignedInRequest) -> HttpResponse:
    leads, refused = request.user.has_role(*REVIEW), None
    if request.method == "POST":
        if not leads:
            raise PermissionDenied
        key, text, version = (request.POST.get(name, "") for name in ("key", "text", "version"))
        try:
            guide.rewrite(key, text, version, request.user)
        except BadInput as problem:
            refused = {"key": key, "text": text, "reason": str(problem)}
        else:
            messages.success(
                request, "The guide is changed. Annotators see it when they next open the editor."
            )
            return redirect("annotation:guide")
    context = {"sections": guide.sections(), "leads": leads, "refused": refused, "limit": guide.MAX_LENGTH}
    return render(request, "annotation/editor/guide.html", context, status=400 if refused else 200)


@roles_required(*CURATE)
def prelabel(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.of_frames.visible_to(request.user), pk=pk)
    return redirect(request_prelabels(dataset, request.user) if request.method == "POST" else dataset)
