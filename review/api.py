import gzip

import orjson
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from footage.api import FootageView
from footage.models import Camera
from footage.roles import WATCH
from review import serializers
from review.playing import footage_between, next_footage
from review.summary import summary_of
from review.timeline import MAX_CAMERAS, timeline_of
from vision.errors import BadInput


class CamerasView(FootageView):
    roles = WATCH
    queryset = Camera.objects.all()
    pagination_class = None


class Timeline(CamerasView):
    @extend_schema(
        parameters=[serializers.TimelineFilterSerializer], responses=serializers.TimelineSerializer
    )
    def get(self, request: Request) -> HttpResponse:
        """Cameras' counts, crowd levels and incidents over a span. A gap has no cell."""
        wanted = self.checked(serializers.TimelineFilterSerializer, request.query_params)
        cameras = (
            self.get_queryset().filter(pk__in=wanted["camera"])
            if wanted.get("camera")
            else self.get_queryset()
        )
        ids = list(cameras.values_list("pk", flat=True)[: MAX_CAMERAS + 1])
        if len(ids) > MAX_CAMERAS:
            raise BadInput(f"There are over {MAX_CAMERAS} cameras. Name up to that many with `camera`.")
        timeline = timeline_of(caller(request), ids, wanted["since"], wanted["until"])
        body, headers = orjson.dumps(timeline, option=orjson.OPT_SERIALIZE_NUMPY), {"Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            # At the level that Django's decorator fixes, compressing would take as long as all the rest.
            body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
        return HttpResponse(body, "application/json", headers=headers)


class Footage(CamerasView):
    @extend_schema(parameters=[serializers.FootageFilterSerializer], responses=serializers.FootageSerializer)
    def get(self, request: Request) -> Response:
        """The recordings that a span of one camera plays from, earliest first."""
        wanted = self.checked(serializers.FootageFilterSerializer, request.query_params)
        camera = generics.get_object_or_404(self.get_queryset(), pk=wanted["camera"])
        footage = {
            "recordings": footage_between([camera.pk], wanted["since"], wanted["until"]),
            "resumes_at": next_footage(camera.pk, wanted["until"]),
        }
        return Response(serializers.FootageSerializer(footage).data)


class DaySummary(CamerasView):
    @extend_schema(responses=serializers.DaySummarySerializer)
    def get(self, request: Request) -> Response:
        """The last 24 hours of every camera, as the home page shows them."""
        return Response(serializers.DaySummarySerializer(summary_of(caller(request))).data)
