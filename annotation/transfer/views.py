from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.guards import SignedInRequest, roles_required
from annotation.captions.rows import captioned
from annotation.models import Dataset
from annotation.roles import CURATE
from annotation.transfer import exports, imports
from annotation.transfer.models import Export, Import
from annotation.transfer.reports import ORDER
from vision.errors import BadInput
from vision.formats.archive import MAX_TOTAL_BYTES
from vision.formats.classes import TARGETS
from vision.formats.table import READ, WRITTEN

RECENT = 10
NOTES_A_PAGE = 100
MAX_CLASSES = 500  # that the page offers; a form takes a thousand fields


@roles_required(*CURATE)
def new_import(request: SignedInRequest) -> HttpResponse:
    datasets = list(Dataset.of_frames.visible_to(request.user).only("name"))
    recent = Import.objects.visible_to(request.user).exclude(job=None, report__isnull=True)
    context = {
        "datasets": datasets,
        "dataset": next((one for one in datasets if str(one.pk) == request.GET.get("dataset")), None),
        "recent": recent.defer("preview", "packed_notes")[:RECENT],
        "formats": [format.title for format in READ.values()],
        "max_gb": MAX_TOTAL_BYTES // 10**9,
    }
    return render(request, "transfer/import.html", context)


@roles_required(*CURATE)
def import_detail(request: SignedInRequest, pk: UUID) -> HttpResponse:
    row = get_object_or_404(Import.objects.visible_to(request.user).defer("packed_notes"), pk=pk)
    classes = (row.preview or {}).get("classes", [])[:MAX_CLASSES]
    if request.method == "POST":
        if "discard" in request.POST and not row.report:
            imports.give_up(row)
            return redirect("annotation:import")
        try:
            imports.go_on(row, request.user, **_choices(request, classes))
        except BadInput as error:
            messages.error(request, str(error))
        return redirect(row)
    action = request.GET.get("show", "")
    notes = [note for note in row.notes if action in ("", note.action)] if row.report else []
    context = {
        "row": row,
        "classes": [{**found, "part": row.map.get(found["name"], found["part"])} for found in classes],
        "targets": TARGETS,
        "formats": READ.values(),
        "actions": ORDER,
        "show": action,
        "page": Paginator(notes, NOTES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "transfer/import_detail.html", context)


def _choices(request: SignedInRequest, classes: list[dict[str, Any]]) -> dict[str, Any]:
    given = request.POST
    if "format" in given:
        return {"format": given["format"], "started": False}
    # A class's name may be anything, so its field goes by its place in the preview.
    chosen = {found["name"]: given.get(f"class-{place}", "") for place, found in enumerate(classes)}
    model = (given.get("model", "").strip() or "a model") if "model_labelled" in given else ""
    mapped = {name: target for name, target in chosen.items() if target}
    return {"map": mapped, "model": model, "fit": "fit" in given, "started": True}


@roles_required(*CURATE)
def export(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.of_frames.visible_to(request.user), pk=pk)
    if request.method == "POST":
        try:
            return redirect(exports.start(dataset, request.POST.get("format", ""), request.user))
        except BadInput as error:
            messages.error(request, str(error))
    rows = list(Export.objects.visible_to(request.user).filter(dataset=dataset, path="")[:RECENT])
    labelled, with_captions = dataset.frames.labelled().count(), captioned(dataset).count()
    formats = [one for one in WRITTEN.values() if (with_captions if one.of_captions else labelled)]
    context = {
        "dataset": dataset,
        "labelled": labelled,
        "unfinished": dataset.frames.count() - labelled,
        "captioned": with_captions,
        "formats": formats,
        "chosen": next(
            (row.format for row in rows if WRITTEN[row.format] in formats), formats and formats[0].name
        ),
        "exports": [(row, WRITTEN[row.format].title) for row in rows],
        "live": any(row.job and row.job.is_unfinished for row in rows),
    }
    return render(request, "transfer/export.html", context)
