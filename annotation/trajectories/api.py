from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from accounts.roles import Role
from annotation.datasets.api import DatasetView
from annotation.models import Dataset
from annotation.serializers import ChangedSerializer
from annotation.trajectories import serializers
from annotation.trajectories.collecting import request_trajectories
from annotation.trajectories.marking import mark, mark_by_line
from footage.pictures import first_picture
from footage.ranges import file_response
from jobs.serializers import JobSerializer

FROM_CAMERAS = (Role.ML,)  # the one role that both curates datasets and watches footage


class TrajectoriesView(DatasetView):
    queryset = Dataset.objects.filter(holds=Dataset.Holds.TRAJECTORIES)


class TrajectoryList(TrajectoriesView):
    """A dataset's trajectories, in the order in which they were added."""

    serializer_class = serializers.TrajectorySerializer

    @extend_schema(responses=serializers.TrajectorySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        page = self.paginate_queryset(self.get_object().trajectories.all())
        return self.get_paginated_response(self.serializer_class(page, many=True).data)


class Collect(TrajectoriesView):
    """Add trajectories from a camera's analysed recordings, the latest recording first."""

    roles: Any = FROM_CAMERAS
    serializer_class = serializers.TrajectorySourceSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        job = request_trajectories(self.get_object(), by=caller(request), **self.given())
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class Mark(TrajectoriesView):
    """Give trajectories a direction, a split or both. An empty one takes it away."""

    serializer_class = serializers.TrajectoryMarksSerializer

    @extend_schema(responses=ChangedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        dataset, given = self.get_object(), self.given()
        return Response({"changed": mark(dataset, given.pop("trajectories"), caller(request), **given)})


class MarkByLine(TrajectoriesView):
    """Mark each unmarked trajectory that passes through one of the camera's lines, by the way it goes."""

    roles: Any = FROM_CAMERAS
    serializer_class = serializers.TrajectoryLineSerializer

    @extend_schema(responses=ChangedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        return Response({"changed": mark_by_line(self.get_object(), self.given()["line"], caller(request))})


class Picture(TrajectoriesView):
    """The first picture of a recording that the trajectories came from."""

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        row = self.get_object().trajectories.exclude(recording=None).first()
        if row is None:
            raise Http404("None of its recordings is left.")
        return file_response(request, first_picture(row.recording), "image/jpeg")
