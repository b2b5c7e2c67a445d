from typing import Any

from django.db import transaction
from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from annotation.clips import imports, labelling, listing, serializers
from annotation.clips.cutting import request_clips
from annotation.clips.models import Clip, ClipImport
from annotation.datasets import uploads
from annotation.datasets.api import DatasetView, StillUploadFiles
from annotation.models import Dataset
from annotation.roles import CURATE, LABEL, OPEN_TASKS
from annotation.serializers import ChangedSerializer
from footage.api import FootageView
from footage.ranges import file_response


class OfDataset(DatasetView):
    def get_object(self) -> Dataset:
        visible = Dataset.objects.visible_to(caller(self.request)).filter(holds=Dataset.Holds.CLIPS)
        return generics.get_object_or_404(visible, pk=self.kwargs["pk"])


class ClipList(OfDataset):
    serializer_class = serializers.StretchSerializer

    @extend_schema(
        parameters=[serializers.ClipFilterSerializer], responses=serializers.ClipSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        """A dataset's clips, in the order that they were added."""
        dataset, wanted = (
            self.get_object(),
            self.checked(serializers.ClipFilterSerializer, request.query_params),
        )
        page = self.paginate_queryset(listing.filtered(dataset, wanted))
        return self.get_paginated_response(serializers.ClipSerializer(page, many=True).data)

    @extend_schema(responses={202: serializers.ClipSerializer(many=True)})
    def post(self, request: Request, pk: int) -> Response:
        """Cut a stretch of a recording that you may watch into clips of up to 30 s."""
        clips = request_clips(self.get_object(), by=caller(request), **self.given())
        return Response(serializers.ClipSerializer(clips, many=True).data, status.HTTP_202_ACCEPTED)


class ChangeClips(OfDataset):
    """Label, accept, split or delete many clips."""

    serializer_class = serializers.ChosenClipsSerializer

    @extend_schema(responses=ChangedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        dataset, given = self.get_object(), self.given()
        return Response(
            {"changed": labelling.apply(given["action"], dataset, given["clips"], caller(request))}
        )


class ClipView(FootageView):
    roles: Any = OPEN_TASKS
    queryset = Clip.objects.select_related("labelled_by")
    serializer_class: Any = serializers.ClipSerializer


class ClipDetail(ClipView, generics.RetrieveUpdateDestroyAPIView):
    """A clip. Label it with `fight`, or with the `spans` in which there is one."""

    roles = {"GET": OPEN_TASKS, "PATCH": OPEN_TASKS, "DELETE": CURATE}
    http_method_names = ["get", "head", "options", "patch", "delete"]

    def perform_destroy(self, instance: Clip) -> None:
        labelling.apply("delete", instance.dataset, [instance.pk], caller(self.request))


class NextClip(ClipView):
    """Claim the next clip to label. 204 if there is none."""

    roles = LABEL
    serializer_class = serializers.NextClipSerializer

    @extend_schema(responses={200: serializers.ClipSerializer, 204: None})
    def post(self, request: Request) -> Response:
        clip = labelling.next_clip(caller(request), **self.checked(self.serializer_class, request.data))
        return Response(serializers.ClipSerializer(clip).data) if clip else Response(status=204)


class ClipVideo(ClipView):
    """The clip as a browser plays it, with Range."""

    @extend_schema(responses={(200, "video/mp4"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return _stored(request, self.get_object().playable, "video/mp4")


class ClipPicture(ClipView):
    """A small JPEG of its first frame."""

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return _stored(request, self.get_object().picture, "image/jpeg")


def _stored(request: Request, name: str, content_type: str) -> HttpResponseBase:
    if not name:
        return Response({"detail": "The clip is still being prepared."}, status.HTTP_409_CONFLICT)
    try:
        return file_response(request, name, content_type)
    except FileNotFoundError:
        raise Http404("The clip's file is missing from the storage.") from None


class ClipImportList(OfDataset):
    serializer_class = serializers.NewClipImportSerializer

    @extend_schema(responses=serializers.ClipImportSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A dataset's imports of clips, latest first."""
        page = self.paginate_queryset(self.get_object().clip_imports.select_related("job__created_by"))
        return self.get_paginated_response(serializers.ClipImportSerializer(page, many=True).data)

    @extend_schema(responses={201: serializers.ClipImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Begin an import. With `files` (zips, videos and CSVs: up to 100, and 256 MB) it starts at once."""
        row = ClipImport(dataset=self.get_object(), created_by=caller(request))
        files = self.given().get("files", [])
        uploads.receive_whole(row, files)
        with transaction.atomic():
            row.save()
            if files:
                imports.start(row, caller(request))
        return Response(serializers.ClipImportSerializer(row).data, status.HTTP_201_CREATED)


class ClipImportView(FootageView):
    roles = CURATE
    queryset: Any = ClipImport.objects.exclude(dataset=None).select_related("job")
    serializer_class: Any = serializers.ClipImportSerializer


class ClipImportDetail(ClipImportView, generics.RetrieveAPIView):
    """An import of clips, with its job and its report."""


class ClipImportFiles(ClipImportView, StillUploadFiles):
    pass


class ClipImportStart(ClipImportView):
    """Import the files that were sent. If it fails on `unknown` classes, start it again with a `map`."""

    @extend_schema(request=serializers.ClassesSerializer, responses={202: serializers.ClipImportSerializer})
    def post(self, request: Request, pk: str) -> Response:
        row = self.get_object()
        imports.start(row, caller(request), **self.checked(serializers.ClassesSerializer, request.data))
        return Response(self.get_serializer(row).data, status.HTTP_202_ACCEPTED)
