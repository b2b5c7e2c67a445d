from datetime import timedelta
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.guards import SignedInRequest, roles_required
from footage.models import Camera, Site
from inference.captioning.shown import accepted_captions
from inference.models import Incident
from review.reports import exports
from review.reports.bulletins import incident_bulletin, period_bulletin
from review.reports.forms import ExportForm
from review.reports.models import Export
from review.reports.periods import Period
from review.reports.roles import REPORT
from review.reports.serializers import PeriodChoiceSerializer
from vision.errors import BadInput

ROWS_A_PAGE = 50


@roles_required(*REPORT)
def index(request: SignedInRequest) -> HttpResponse:
    sites = list(Site.objects.visible_to(request.user))
    if not sites:
        return render(request, "reports/period.html")
    period = _period(request)
    page = Paginator(period.incidents, ROWS_A_PAGE).get_page(request.GET.get("page"))
    captions, step = accepted_captions(list(page)), timedelta(days=len(period.days))
    context = {
        "period": period,
        "sites": sites,
        "choices": Camera.objects.visible_to(request.user).filter(site=period.site),
        "only": period.cameras[0] if len(period.cameras) == 1 else None,
        "page": page,
        "incidents": [(one, period.clock(one.starts_at), captions.get(one.pk)) for one in page],
        "query": _query(period),
        "earlier": _query(period, -step),
        "later": _query(period, step),
    }
    return render(request, "reports/period.html", context)


@roles_required(*REPORT)
def bulletin(request: SignedInRequest) -> HttpResponse:
    period = _period(request)
    context = {"text": period_bulletin(period), "period": period, "query": _query(period)}
    return render(request, "reports/bulletin.html", context | {"file": f"bulletin-{period.first_day}.txt"})


@roles_required(*REPORT)
def bulletin_of_incident(request: SignedInRequest, pk: int) -> HttpResponse:
    incident = _incident(request, pk)
    context = {
        "text": incident_bulletin(incident),
        "incident": incident,
        "file": f"bulletin-incident-{pk}.txt",
    }
    return render(request, "reports/bulletin.html", context)


@roles_required(*REPORT)
def new_export(request: SignedInRequest, pk: int) -> HttpResponse:
    incident = _incident(request, pk)
    form = ExportForm(request.POST or None, incident, request.user)
    if form.is_valid():
        blur = not form.cleaned_data.pop("show_heads", False)
        try:
            return redirect(exports.start_export(incident, request.user, blur=blur, **form.cleaned_data))
        except BadInput as error:
            form.add_error(None, str(error))
    return render(request, "reports/new_export.html", {"incident": incident, "form": form})


@roles_required(*REPORT)
def list_exports(request: SignedInRequest) -> HttpResponse:
    rows = Export.objects.visible_to(request.user).select_related("incident__camera", "created_by", "job")
    page = Paginator(rows.defer("files"), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "reports/exports.html", {"page": page})


@roles_required(*REPORT)
def export(request: SignedInRequest, pk: UUID) -> HttpResponse:
    row = get_object_or_404(Export.objects.visible_to(request.user), pk=pk)
    files = row.listed_files
    context = {
        "export": row,
        "downloads": [file for file in reversed(files) if file["kind"] in Export.Format.values],
        "previews": [file for file in files if file["kind"] in ("still", "clip")],
    }
    return render(request, "reports/export.html", context)


@roles_required(*REPORT)
@require_POST
def delete_export(request: SignedInRequest, pk: UUID) -> HttpResponse:
    exports.delete_export(get_object_or_404(Export.objects.visible_to(request.user), pk=pk), request.user)
    messages.success(request, "The export is deleted.")
    return redirect("reports:exports")


def _incident(request: SignedInRequest, pk: int) -> Incident:
    return get_object_or_404(Incident.objects.visible_to(request.user).select_related("camera__site"), pk=pk)


def _period(request: SignedInRequest) -> Period:
    # The form sends a blank for "all cameras", and the camera of the site that was chosen before.
    query = QueryDict(urlencode({name: value for name, value in request.GET.items() if value}))
    given = PeriodChoiceSerializer(data=query, context={"request": request})
    if not given.is_valid():
        raise BadInput(" ".join(f"{name.capitalize()}: {errors[0]}" for name, errors in given.errors.items()))
    if site := given.validated_data.get("site"):
        given.validated_data["camera"] = [
            one for one in given.validated_data["camera"] if one.site_id == site.pk
        ]
    return given.period()


def _query(period: Period, shift: timedelta = timedelta()) -> str:
    choice = {"site": period.site.pk, "day": period.day + shift, "length": period.length}
    return urlencode(choice | {"camera": [camera.pk for camera in period.chosen]}, doseq=True)
