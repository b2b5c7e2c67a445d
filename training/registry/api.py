import mimetypes
import tempfile
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.audit import record
from accounts.authentication import caller
from footage.api import FootageView
from footage.files import incoming
from footage.names import name_key
from footage.ranges import file_response
from jobs.models import Job
from jobs.serializers import JobSerializer
from training.registry import activating, catalogue, serializers
from training.registry.active import active_models
from training.registry.bundles import write_bundle
from training.registry.evaluating import delete_evaluation, request_evaluation
from training.registry.handlers import EVALUATE
from training.registry.models import Activation, Evaluation, Model
from training.registry.reanalysis import request_reanalysis
from training.registry.roles import KEEP_MODELS
from training.registry.uploading import upload
from training.registry.usage import Usage
from training.snapshots.models import Part
from vision.formats.sequences import safe_name

ACTIVATIONS = serializers.ActivationSerializer(many=True)


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


def changed(activations: list[Activation]) -> Response:
    return Response(serializers.ActivationSerializer(activations, many=True).data)


class ModelView(FootageView):
    roles = KEEP_MODELS
    queryset = Model.objects.none()
    serializer_class: type[BaseSerializer] = serializers.TrainedModelSerializer

    def get_queryset(self) -> QuerySet[Model]:
        return catalogue.all_models().select_related("created_by").prefetch_related("parents", "cameras")

    @cached_property
    def usage(self) -> Usage:
        return Usage()


@extend_schema_view(get=extend_schema(parameters=[serializers.ModelFilterSerializer]))
class ModelList(ModelView, generics.ListAPIView):
    """Models, newest first, the starters among them."""

    parser_classes = [MultiPartParser]

    def get_queryset(self) -> QuerySet[Model]:
        wanted, models = (
            self.checked(serializers.ModelFilterSerializer, self.request.query_params),
            super().get_queryset(),
        )
        if "name" in wanted:
            wanted["key"] = name_key(wanted.pop("name"))
        if "role" in wanted:
            models = catalogue.of_role(models, wanted.pop("role"))
        return models.filter(**wanted)

    @extend_schema(request=serializers.BundleSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Upload a bundle. A job checks and tries it; once that is done, its `url` is the model's page."""
        return accepted(
            upload(by=caller(request), **self.checked(serializers.BundleSerializer, request.data))
        )


class ModelDetail(ModelView, generics.RetrieveUpdateDestroyAPIView):
    """A model. One that is in use, or that others were made from, cannot be deleted."""

    http_method_names = ["get", "head", "options", "patch", "delete"]

    def perform_update(self, serializer: BaseSerializer) -> None:
        model: Any = serializer.instance
        given = {"name": model.name, "description": model.description, **serializer.validated_data}
        catalogue.edit_model(model, by=caller(self.request), **given)

    def perform_destroy(self, instance: Model) -> None:
        catalogue.delete_model(instance, caller(self.request))


class Bundle(ModelView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The model as a zip that any CrowdLens can take in. It holds no code, footage or labels."""
        model = self.get_object()
        file = tempfile.TemporaryFile(dir=incoming())  # noqa: SIM115 (the response closes it)
        write_bundle(model, file)
        file.seek(0)
        record(caller(request), "downloaded model", model)
        name = safe_name(f"{model}-{model.version}.zip")
        return FileResponse(file, as_attachment=True, filename=name, content_type="application/zip")


class Activate(ModelView):
    pagination_class = None

    @extend_schema(
        request=serializers.ActivateSerializer,
        responses={200: ACTIVATIONS, 409: serializers.DoubtsSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        """Put it to work. If it is not shown to be as good as the model in use, the answer is 409."""
        model, given = self.get_object(), self.checked(serializers.ActivateSerializer, request.data)
        try:
            return changed(activating.activate(model, by=caller(request), **given))
        except activating.NeedsConfirmation as doubt:
            return Response({"detail": str(doubt), "reasons": doubt.reasons}, status.HTTP_409_CONFLICT)


class Reanalyse(ModelView):
    @extend_schema(request=serializers.ReanalyseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Analyse again the stored recordings of the cameras that use this model."""
        model, given = self.get_object(), self.checked(serializers.ReanalyseSerializer, request.data)
        return accepted(request_reanalysis(model, by=caller(request), **given))


class ActiveModels(ModelView):
    pagination_class = None

    @extend_schema(
        parameters=[serializers.ScopeSerializer], responses=serializers.ActiveModelSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """The model of each role, for one camera or for all."""
        in_use = active_models(**self.checked(serializers.ScopeSerializer, request.query_params))
        rows = [{"role": role, "model": model} for role, model in in_use.items()]
        return Response(serializers.ActiveModelSerializer(rows, many=True).data)


class ActivationView(FootageView):
    roles = KEEP_MODELS
    serializer_class = serializers.ActivationSerializer

    def get_queryset(self) -> QuerySet[Activation]:
        return Activation.objects.for_listing()


class ActivationList(ActivationView, generics.ListAPIView):
    """Every change of the model in use, latest first."""


class RollBack(ActivationView):
    pagination_class = None

    @extend_schema(request=None, responses=ACTIVATIONS)
    def post(self, request: Request, pk: int) -> Response:
        """Undo a current activation, with the roles that were switched together with it."""
        return changed(activating.roll_back(self.get_object(), caller(request)))


class Release(ActivationView):
    pagination_class = None

    @extend_schema(request=serializers.ReleaseSerializer, responses=ACTIVATIONS)
    def post(self, request: Request) -> Response:
        """Let a camera use the models of all cameras again, in the given roles or in all."""
        given = self.checked(serializers.ReleaseSerializer, request.data)
        return changed(activating.release(given["camera"], given.get("roles"), caller(request)))


class EvaluationView(FootageView):
    roles = KEEP_MODELS
    queryset = Evaluation.objects.none()
    serializer_class: type[BaseSerializer] = serializers.EvaluationReportSerializer

    def get_queryset(self) -> QuerySet[Evaluation]:
        return Evaluation.objects.for_listing()


@extend_schema_view(get=extend_schema(parameters=[serializers.EvaluationFilterSerializer]))
class EvaluationList(EvaluationView, generics.ListAPIView):
    """Evaluations, latest first. Those with one `test_key` are on the same items and labels."""

    serializer_class = serializers.EvaluationSerializer

    def get_queryset(self) -> QuerySet[Evaluation]:
        wanted = self.checked(serializers.EvaluationFilterSerializer, self.request.query_params)
        if "job" in wanted:
            job = generics.get_object_or_404(Job.objects.all(), pk=wanted.pop("job"), name=EVALUATE)
            wanted["pk__in"] = job.checkpoint["evaluations"] if job.checkpoint else []
        return super().get_queryset().filter(**wanted)

    @extend_schema(request=serializers.NewEvaluationSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Score models on one test set, in a job."""
        given = self.checked(serializers.NewEvaluationSerializer, request.data)
        return accepted(request_evaluation(by=caller(request), **given))


class EvaluationDetail(EvaluationView, generics.RetrieveDestroyAPIView):
    """An evaluation, as `crowdlens evaluate --json` prints it."""

    def perform_destroy(self, instance: Evaluation) -> None:
        delete_evaluation(instance, caller(self.request))


class ItemFile(EvaluationView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, item: int) -> HttpResponseBase:
        """A tested frame or clip, as it was when it was scored."""
        entries = self.get_object().snapshot.entries.exclude(file="")
        name = generics.get_object_or_404(entries, part=Part.TEST, source_id=item).file
        guess = mimetypes.guess_type(name)[0] or ""
        is_media = guess.startswith(("image/", "video/")) and "svg" not in guess
        return file_response(request, name, guess if is_media else "application/octet-stream")
