from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from jobs.controls import cancel_job, retry_job
from training.registry.roles import KEEP_MODELS
from training.runs import cloning, serializers
from training.runs.curves import curves_of
from training.runs.launching import delete_run, launch
from training.runs.models import Run
from training.runs.orders import Order, check, order_from
from training.runs.parameters import parameters_of
from training.runs.results import with_scores
from vision.kinds.table import kinds


class RunView(generics.GenericAPIView):
    roles = KEEP_MODELS
    queryset = Run.objects.none()
    serializer_class: Any = serializers.RunSerializer

    def get_queryset(self) -> QuerySet[Run]:
        return with_scores(Run.objects.visible_to(caller(self.request)).for_listing())

    def given(self, partial: bool = False) -> dict[str, Any]:
        asked = serializers.OrderSerializer(data=self.request.data, partial=partial)
        asked.is_valid(raise_exception=True)
        return dict(asked.validated_data)

    def files(self) -> dict[str, Any]:
        return self.request.FILES.dict()

    def order(self) -> Order:
        given = self.given()
        return order_from(given, given["parameters"], self.files())

    def shown(self, pk: int, code: int = status.HTTP_200_OK) -> Response:
        return Response(serializers.RunSerializer(self.get_queryset().get(pk=pk)).data, code)


class KindList(RunView):
    """The kinds of model, with their parameters and presets."""

    pagination_class = None

    @extend_schema(responses=serializers.KindSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(
            [
                {
                    "name": name,
                    **{key: getattr(kind, key) for key in ("title", "description", "material", "roles")},
                    "parameters": [asdict(parameter) for parameter in parameters_of(kind).values()],
                    "presets": {key: asdict(preset) for key, preset in kind.presets.items()},
                }
                for name, kind in kinds().items()
            ]
        )


class RunList(RunView, generics.ListAPIView):
    """Training runs, newest first."""

    @extend_schema(request=serializers.OrderSerializer, responses={201: serializers.RunSerializer})
    def post(self, request: Request) -> Response:
        """Check a run, and queue it."""
        return self.shown(launch(self.order(), caller(request)).pk, status.HTTP_201_CREATED)


class RunCheck(RunView):
    """What a run would learn from, or why it cannot start. Nothing is stored."""

    @extend_schema(request=serializers.OrderSerializer, responses=serializers.CheckedRunSerializer)
    def post(self, request: Request) -> Response:
        checked = check(self.order())
        counts, notes = (checked.plan.counts, checked.plan.notes) if checked.plan else (None, [])
        return Response({"parameters": checked.parameters, "counts": counts, "notes": notes})


class RunDetail(RunView, generics.RetrieveDestroyAPIView):
    """A run. Its job has the state, the time left and the log. Deleting it leaves its model."""

    def perform_destroy(self, instance: Run) -> None:
        delete_run(instance, caller(self.request))


class RunCurves(RunView):
    """A run's curves so far, each in at most 300 points."""

    pagination_class = None

    @extend_schema(responses=serializers.RunCurveSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return Response(curves_of(self.get_object()))


class RunCancel(RunView):
    """Stop a run. It keeps its checkpoint."""

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        cancel_job(self.get_object().job, caller(request))
        return self.shown(pk)


class RunResume(RunView):
    """Go on with a cancelled or failed run, from its checkpoint."""

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        retry_job(self.get_object().job, caller(request))
        return self.shown(pk)


class RunClone(RunView):
    """Start a run of the same kind and settings, but for those given. It takes the labels as they are now."""

    @extend_schema(
        request=serializers.OrderSerializer(partial=True), responses={201: serializers.RunSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        run, given = self.get_object(), self.given(partial=True)
        values = given.get("parameters", {})
        kept = {name: cloning.open_file(run, name) for name in cloning.file_names(run) if name not in values}
        order = order_from(
            {"name": "", **cloning.settings_of(run), **given},
            values if {"preset", "kind"} & set(given) else cloning.values_of(run) | values,
            kept | self.files(),
        )
        return self.shown(launch(order, caller(request)).pk, status.HTTP_201_CREATED)
