import mimetypes
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts import audit
from accounts.authentication import caller
from footage.api import FootageView
from footage.ranges import file_response
from inference.models import Incident
from review.reports import serializers
from review.reports.bulletins import incident_bulletin, period_bulletin
from review.reports.exports import delete_export, start_export
from review.reports.models import Export
from review.reports.period_files import figures_csv, incidents_csv, period_json
from review.reports.periods import Period
from review.reports.roles import REPORT
from review.reports.serializers import BulletinSerializer, IntervalChoiceSerializer, PeriodChoiceSerializer
from vision.formats.sequences import safe_name

CSV = "text/csv; charset=utf-8"


class ExportView(FootageView):
    roles = REPORT
    queryset = Export.objects.select_related("job__created_by", "created_by").prefetch_related("cameras")
    serializer_class = serializers.IncidentExportSerializer


class ExportList(ExportView, generics.ListCreateAPIView):
    """Incidents exported in the last week. Asking for one starts the job that makes its files."""

    def perform_create(self, serializer: BaseSerializer) -> None:
        serializer.instance = start_export(by=caller(self.request), **serializer.validated_data)


class ExportDetail(ExportView, generics.RetrieveDestroyAPIView):
    """An export, with its job and its files."""

    def perform_destroy(self, instance: Any) -> None:
        delete_export(instance, caller(self.request))


class ExportFile(ExportView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: str, name: str) -> HttpResponseBase:
        """One of an export's files, with Range."""
        export = self.get_object()
        file = next((file for file in export.files if file["name"] == name), None)
        if file is None:
            raise Http404
        is_preview = file["kind"] in ("still", "clip")
        if not is_preview:
            audit.record(caller(request), "downloaded export", export, file=name, blurred=export.blur)
        media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return file_response(request, file["stored"], media_type, "" if is_preview else name)


class PeriodView(FootageView):
    roles = REPORT
    pagination_class = None

    def chosen(self) -> tuple[Period, str]:
        given = IntervalChoiceSerializer(
            data=self.request.query_params, context=self.get_serializer_context()
        )
        given.is_valid(raise_exception=True)
        return given.period(), given.validated_data["interval"]

    def download(self, period: Period, ending: str, data: str | bytes, media_type: str) -> HttpResponse:
        name = safe_name(f"{period.site} {period.length} {period.first_day}{ending}")
        audit.record(caller(self.request), "downloaded report", period.site, file=name)
        disposition = content_disposition_header(True, name) or ""
        return HttpResponse(data, media_type, headers={"Content-Disposition": disposition})


class PeriodFigures(PeriodView):
    @extend_schema(parameters=[IntervalChoiceSerializer], responses=serializers.PeriodSerializer)
    def get(self, request: Request) -> Response:
        """A site's day or week: peaks, flows and time at each level, by interval."""
        return Response(period_json(*self.chosen()))


class PeriodCsv(PeriodView):
    @extend_schema(parameters=[IntervalChoiceSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """The figures of a day or a week, for a spreadsheet."""
        period, interval = self.chosen()
        return self.download(period, ".csv", figures_csv(period, interval), CSV)


class PeriodIncidentsCsv(PeriodView):
    @extend_schema(parameters=[PeriodChoiceSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """The incidents of a day or a week, for a spreadsheet."""
        period, _ = self.chosen()
        return self.download(period, " incidents.csv", incidents_csv(period), CSV)


class PeriodPdf(PeriodView):
    @extend_schema(
        parameters=[PeriodChoiceSerializer], responses={(200, "application/pdf"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request) -> HttpResponse:
        """A day or a week as a PDF."""
        from review.reports.pdf.period import period_pdf

        period, _ = self.chosen()
        return self.download(period, ".pdf", period_pdf(period), "application/pdf")


class PeriodBulletin(PeriodView):
    @extend_schema(parameters=[PeriodChoiceSerializer], responses=BulletinSerializer)
    def get(self, request: Request) -> Response:
        """A short text of a day or a week, from measured sentences and accepted captions."""
        return Response({"text": period_bulletin(self.chosen()[0])})


class IncidentBulletin(FootageView):
    roles = REPORT
    queryset = Incident.objects.select_related("camera__site", "review")
    serializer_class = BulletinSerializer

    def get(self, request: Request, pk: int) -> Response:
        """A short text of an incident, from its sentence and its caption if that is accepted."""
        return Response({"text": incident_bulletin(self.get_object())})
