from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.exceptions import APIException
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import audit
from accounts.authentication import caller
from footage.api import FootageView
from footage.files import scratch_file
from footage.models import Camera, Recording, suffix_of
from footage.roles import MANAGE, WATCH
from inference import schemas, serializers
from inference.analyses import analyse_again, start_analysis
from inference.changes import delete_analysis
from inference.findings import levels_of
from inference.intake import take_in
from inference.models import Analysis, Incident, Measurement
from inference.report import csv_report, json_report
from inference.rollups.periods import periods
from inference.sensitivity import LISTED, preview, set_levels

NOT_DONE = OpenApiResponse(description="The analysis is not done.")
REFUSED = OpenApiResponse(description="Bad input, with its cause. Nothing was stored.")


class NotDone(APIException):
    status_code = status.HTTP_409_CONFLICT


def overlapping(wanted: dict[str, Any]) -> dict[str, Any]:
    """A checked span filter as lookups, for rows that have a start and an end."""
    lookups = {"since": "ends_at__gte", "until": "starts_at__lt"}
    return {lookups.get(name, name): value for name, value in wanted.items()}


class AnalysisView(FootageView):
    roles: Any = WATCH
    queryset = Analysis.objects.select_related("job__created_by").defer("checkpoint")
    serializer_class = serializers.AnalysisSerializer

    def accepted(self, analysis: Analysis) -> Response:
        return Response(self.get_serializer(analysis).data, status.HTTP_202_ACCEPTED)


@extend_schema_view(get=extend_schema(parameters=[serializers.AnalysisFilterSerializer]))
class AnalysisList(AnalysisView, generics.ListAPIView):
    """Analyses, newest first. `since` and `until` choose by the time of the footage."""

    parser_classes = [MultiPartParser]

    def get_queryset(self) -> QuerySet[Analysis]:
        wanted = self.checked(serializers.AnalysisFilterSerializer, self.request.query_params)
        return super().get_queryset().filter(**overlapping(wanted))

    @extend_schema(
        request=serializers.VideoSerializer, responses={202: serializers.AnalysisSerializer, 400: REFUSED}
    )
    def post(self, request: Request) -> Response:
        """Post a video, as `crowdlens analyse` takes it. Poll the analysis, then get its result."""
        given, by = self.checked(serializers.VideoSerializer, request.data), caller(request)
        upload = given["video"]
        with scratch_file(suffix_of(upload.name)) as path:
            with path.open("wb") as file:
                file.writelines(upload.chunks())
            recording, lines = take_in(path, given.get("camera"), given.get("line", []), by, upload.name)
        return self.accepted(start_analysis(recording, by, lines))


class AnalysisDetail(AnalysisView, generics.RetrieveAPIView):
    """An analysis, with its state and progress."""

    roles = {"GET": WATCH, "DELETE": MANAGE}

    @extend_schema(responses={204: None, 400: REFUSED})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete an analysis that has been replaced or has outlived its recording, with its measurements."""
        delete_analysis(self.get_object(), caller(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class AnalyseAgain(AnalysisView):
    @extend_schema(request=None, responses={202: serializers.AnalysisSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Analyse a stored recording again. Its present results stay until the new ones replace them."""
        recording = generics.get_object_or_404(Recording.objects.visible_to(caller(request)), pk=pk)
        audit.record(caller(request), "asked for an analysis", recording)
        return self.accepted(analyse_again(recording, caller(request)))


class Download(AnalysisView):
    def download(self, report: Callable[[Analysis], Iterator[str]], media_type: str) -> StreamingHttpResponse:
        analysis = self.get_object()
        if not analysis.complete:
            raise NotDone(f"The analysis is {analysis.state}. Its result is ready once it is done.")
        suffix = media_type.partition("/")[2]
        audit.record(caller(self.request), "downloaded results", analysis, format=suffix)
        disposition = content_disposition_header(True, f"{Path(analysis.name).stem}.{suffix}") or ""
        return StreamingHttpResponse(
            report(analysis), f"{media_type}; charset=utf-8", headers={"Content-Disposition": disposition}
        )


class Result(Download):
    @extend_schema(responses={200: schemas.ResultSerializer, 409: NOT_DONE})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The JSON that `crowdlens analyse --json` prints."""
        return self.download(json_report, "application/json")


class ResultCsv(Download):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR, 409: NOT_DONE})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The result for a spreadsheet, with a row for each analysed frame."""
        return self.download(csv_report, "text/csv")


class IncidentView(FootageView):
    roles = WATCH
    queryset = Incident.objects.select_related("analysis")
    serializer_class = serializers.IncidentSerializer


@extend_schema(parameters=[serializers.IncidentFilterSerializer])
class IncidentList(IncidentView, generics.ListAPIView):
    """Incidents, latest first."""

    def get_queryset(self) -> QuerySet[Incident]:
        wanted = self.checked(serializers.IncidentFilterSerializer, self.request.query_params)
        chosen = Incident.objects.withdrawn() if wanted.pop("withdrawn") else Incident.objects.standing()
        return super().get_queryset().filter(**overlapping(wanted)) & chosen


class IncidentDetail(IncidentView, generics.RetrieveAPIView):
    """An incident. It keeps its id when its footage is analysed again."""


@extend_schema(parameters=[serializers.MeasurementFilterSerializer])
class MeasurementList(FootageView, generics.ListAPIView):
    """A camera's counts and flows by minute, hour or day, oldest first. Gaps are left out."""

    roles = WATCH
    queryset = Measurement.objects.all()
    serializer_class = serializers.MeasurementSerializer

    def get_queryset(self) -> Any:
        wanted = self.checked(serializers.MeasurementFilterSerializer, self.request.query_params)
        cameras = Camera.objects.visible_to(caller(self.request))
        camera = generics.get_object_or_404(cameras, pk=wanted["camera"])
        lookups = {"since": "starts_at__gte", "until": "starts_at__lt"}
        span = {lookup: wanted[name] for name, lookup in lookups.items() if name in wanted}
        if wanted["interval"] == "minute":
            return super().get_queryset().filter(camera=camera, **span)
        return periods(camera, wanted["since"], wanted["until"], wanted["interval"])


class CameraSensitivity(FootageView):
    """How readily a camera raises each kind of incident."""

    roles = {"GET": WATCH, "PATCH": MANAGE}
    queryset = Camera.objects.all()
    serializer_class = serializers.SensitivitySerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(levels_of(self.get_object()))

    def patch(self, request: Request, pk: int) -> Response:
        """Set the level of each kind that is given. Past footage follows."""
        camera = self.get_object()
        set_levels(camera, self.checked(serializers.SensitivitySerializer, request.data), caller(request))
        return Response(levels_of(camera))


class SensitivityPreview(FootageView):
    roles = WATCH
    queryset = Camera.objects.select_related("site")
    serializer_class = serializers.PreviewSerializer

    @extend_schema(parameters=[serializers.PreviewFilterSerializer])
    def get(self, request: Request, pk: int) -> Response:
        """What each level would have raised over the camera's latest days of footage."""
        days = self.checked(serializers.PreviewFilterSerializer, request.query_params)["days"]
        since, hours, raised = preview(self.get_object(), days)
        levels = [
            {"kind": kind, "level": level, "count": len(found), "latest": found[:LISTED]}
            for kind, by_level in raised.items()
            for level, found in by_level.items()
        ]
        return Response(self.get_serializer({"since": since, "hours": hours, "levels": levels}).data)


class Counts(FootageView):
    roles = WATCH
    pagination_class = None
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=serializers.ImagesSerializer,
        responses={200: schemas.CountSerializer(many=True), 400: REFUSED},
    )
    def post(self, request: Request) -> Response:
        """Count the people in stills, as `crowdlens count --json` does. Nothing is stored."""
        from inference.stills import count_stills

        given = self.checked(serializers.ImagesSerializer, request.data)
        return Response(list(count_stills(((image.name, image) for image in given["image"]), given["model"])))
