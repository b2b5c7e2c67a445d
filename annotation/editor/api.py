from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from annotation.api import DatasetView, TaskView
from annotation.editor.prelabelling import request_prelabels
from annotation.roles import CURATE, LABEL
from annotation.serializers import LabelsField
from jobs.serializers import JobSerializer


class CarriedSerializer(serializers.Serializer):
    labels = LabelsField()


class Carried(TaskView):
    """The people of the caller's previous frame, moved to this one by optical flow. Nothing is saved."""

    roles = LABEL
    serializer_class = CarriedSerializer

    def get(self, request: Request, pk: UUID) -> Response:
        from annotation.editor.carrying import carried_into

        return Response({"labels": carried_into(self.task())})


class Prelabel(DatasetView):
    """Have the active model propose people for every frame that nobody has started."""

    roles = CURATE

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return Response(JobSerializer(request_prelabels(self.dataset(), caller(request))).data, status=202)
