from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from accounts.guards import SignedInRequest, roles_required
from training.registry.roles import KEEP_MODELS
from training.runs.models import Run


@roles_required(*KEEP_MODELS)
def show_run(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(get_object_or_404(Run, pk=pk).job)
