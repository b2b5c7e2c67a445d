from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from footage.api import FootageView
from footage.models import Camera
from footage.roles import WATCH
from jobs.models import Job
from jobs.serializers import JobSerializer
from training.improve import serializers, steps
from training.improve.accuracy import accuracy_of
from training.improve.progress import Progress
from training.registry.roles import KEEP_MODELS
from training.runs.serializers import RunSerializer


class CameraView(FootageView):
    roles: Any = KEEP_MODELS
    queryset = Camera.objects.all()

    def queued(self, job: Job) -> Response:
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class CameraAccuracy(CameraView):
    """The error of the camera's present counter on its held-out frames."""

    roles = WATCH
    serializer_class = serializers.AccuracySerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(serializers.AccuracySerializer(accuracy_of(self.get_object())).data)


class CameraImprovement(CameraView):
    """How far the camera has come towards a model of its own."""

    serializer_class = serializers.ImprovementSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(serializers.ImprovementSerializer(Progress(self.get_object())).data)


class PickFrames(CameraView):
    """Pick 20 frames to train on, and the first time 12 to hold out, and send them to annotators."""

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return self.queued(steps.pick_frames(self.get_object(), caller(request)))


class FillLabels(CameraView):
    """For the demo's camera only: label the picked frames with the simulator's truth."""

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return self.queued(steps.fill_labels(self.get_object(), caller(request)))


class Measure(CameraView):
    """Score the camera's present counter on its held-out frames."""

    @extend_schema(request=serializers.MeasuringSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(serializers.MeasuringSerializer, request.data)
        return self.queued(steps.measure(self.get_object(), caller(request), **given))


class FineTune(CameraView):
    """Fine-tune the camera's model on its frames. Nothing is activated."""

    @extend_schema(request=serializers.FineTuningSerializer, responses={201: RunSerializer})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(serializers.FineTuningSerializer, request.data)
        run = steps.fine_tune(self.get_object(), caller(request), **given)
        return Response(RunSerializer(run).data, status.HTTP_201_CREATED)
