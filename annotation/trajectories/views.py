from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.guards import SignedInRequest, roles_required
from annotation.datasets import work
from annotation.models import Dataset
from annotation.roles import CURATE
from annotation.trajectories.api import FROM_CAMERAS
from annotation.trajectories.models import camera_of
from footage.models import Camera, Line
from jobs.models import Job

PAGE_SIZE = 20  # more paths than this over one picture cannot be told apart


@roles_required(*CURATE)
def dataset(request: SignedInRequest, pk: int) -> HttpResponse:
    datasets = Dataset.objects.visible_to(request.user)
    dataset = get_object_or_404(datasets, pk=pk, holds=Dataset.Holds.TRAJECTORIES)
    rows, camera = dataset.trajectories.all(), camera_of(dataset)
    context = {
        "dataset": dataset,
        "camera": camera,
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "total": rows.aggregate(
            incoming=Count("pk", filter=Q(direction="in")),
            outgoing=Count("pk", filter=Q(direction="out")),
            unmarked=Count("pk", filter=Q(direction="")),
            pictured=Count("recording"),
        ),
        "jobs": work.jobs_on(dataset).for_listing(),
        "ended": work.just_ended(Job.objects.visible_to(request.user).filter(url=dataset.get_absolute_url())),
        "from_cameras": request.user.has_role(*FROM_CAMERAS),
        "cameras": Camera.objects.visible_to(request.user).select_related("site"),
        "lines": Line.objects.visible_to(request.user).filter(camera=camera),
    }
    return render(request, "trajectories/dataset.html", context)
