from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from annotation.datasets import listing, serializers, uploads
from annotation.datasets.bulk import set_split
from annotation.datasets.deleting import delete_dataset, delete_frames
from annotation.datasets.images import image_response, thumbnail_response
from annotation.datasets.models import StillRemark, StillUpload
from annotation.datasets.sampling import request_frames, send_moment
from annotation.models import Dataset, Frame
from annotation.roles import CURATE
from annotation.serializers import ChangedSerializer, ChosenFramesSerializer
from footage.api import FootageView
from footage.roles import WATCH
from footage.uploads import MAX_CHUNK_BYTES
from jobs.serializers import JobSerializer
from vision.errors import BadInput


class DatasetView(FootageView):
    roles: Any = CURATE
    queryset = Dataset.of_frames.all()
    serializer_class: Any = serializers.DatasetSerializer

    def given(self) -> dict[str, Any]:
        return self.checked(self.serializer_class, self.request.data)


class DatasetList(DatasetView, generics.ListCreateAPIView):
    """Datasets, by name. Only a name is needed to add one."""

    queryset = Dataset.objects.all()


class DatasetDetail(DatasetView, generics.RetrieveUpdateDestroyAPIView):
    """A dataset. Deleting takes its frames, their images and every revision of their labels."""

    queryset = Dataset.objects.all()
    http_method_names = ["get", "head", "options", "patch", "delete"]

    def perform_destroy(self, instance: Dataset) -> None:
        delete_dataset(instance, caller(self.request))


class FrameList(DatasetView):
    """A dataset's frames, by source and then by time."""

    @extend_schema(
        parameters=[listing.FrameFilterSerializer], responses=serializers.FrameSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        frames = listing.filtered(
            self.get_object(), self.checked(listing.FrameFilterSerializer, request.query_params)
        )
        ids = list(self.paginate_queryset(frames.values_list("pk", flat=True)) or [])
        return self.get_paginated_response(serializers.FrameSerializer(listing.in_full(ids), many=True).data)


class SplitFrames(DatasetView):
    """Put frames in a split, or with an empty one leave it open."""

    serializer_class = serializers.SplitSerializer

    @extend_schema(responses=ChangedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        dataset, given = self.get_object(), self.given()
        frames = dataset.frames.filter(pk__in=given["frames"])
        return Response({"changed": set_split(frames, given["split"], caller(request), dataset)})


class DeleteFrames(DatasetView):
    """Delete frames, with their images and labels."""

    serializer_class = ChosenFramesSerializer

    @extend_schema(responses=serializers.DeletedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        dataset = self.get_object()
        count, job = delete_frames(
            dataset, dataset.frames.filter(pk__in=self.given()["frames"]), caller(request)
        )
        return Response(serializers.DeletedSerializer({"deleted": count, "job": job}).data)


class Sample(DatasetView):
    """Cut frames from recordings that you may watch. Give either `every_s` or `most_useful`."""

    serializer_class = serializers.SamplingSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        job = request_frames(self.get_object(), by=caller(request), **self.given())
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class Moments(DatasetView):
    roles = WATCH
    pagination_class = None
    serializer_class = serializers.SentMomentSerializer

    @extend_schema(responses=serializers.DatasetNameSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The names of the datasets that a moment can be sent to."""
        return Response(serializers.DatasetNameSerializer(Dataset.of_frames.all(), many=True).data)

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Send the frame that a player shows at a moment to labelling."""
        job = send_moment(by=caller(request), **self.given())
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class FrameView(FootageView):
    roles = CURATE
    queryset = Frame.objects.defer("signature")
    serializer_class = serializers.FrameSerializer


class FrameDetail(FrameView, generics.RetrieveDestroyAPIView):
    """A frame, and where it came from."""

    def perform_destroy(self, instance: Frame) -> None:
        delete_frames(instance.dataset, Frame.objects.filter(pk=instance.pk), caller(self.request))


class FrameImage(FrameView):
    """The frame's image: upright, and of the size that its labels refer to."""

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        try:
            return self.respond(self.get_object().image.name)
        except FileNotFoundError:
            raise Http404("The frame's image is missing from the storage.") from None

    def respond(self, image: str) -> HttpResponseBase:
        return image_response(self.request, image)


class FrameThumbnail(FrameImage):
    """A JPEG of the frame, of at most 352x288."""

    def respond(self, image: str) -> HttpResponseBase:
        return thumbnail_response(image)


@extend_schema_view(get=extend_schema(responses=serializers.StillUploadSerializer(many=True)))
class StillUploadList(DatasetView):
    serializer_class = serializers.NewStillUploadSerializer

    def get(self, request: Request, pk: int) -> Response:
        """A dataset's uploads of stills, latest first."""
        page = self.paginate_queryset(self.get_object().still_uploads.select_related("job__created_by"))
        return self.get_paginated_response(serializers.StillUploadSerializer(page, many=True).data)

    @extend_schema(responses={201: serializers.StillUploadSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Begin an upload. With `files` (images, zips and CSVs: up to 100, and 256 MB) it starts at once."""
        dataset, given, by = self.get_object(), self.given(), caller(request)
        files = given.pop("files", [])
        upload = StillUpload(dataset=dataset, created_by=by, **given)
        uploads.receive_whole(upload, files)
        with transaction.atomic():
            upload.save()
            if files:
                uploads.start(upload, by)
        return Response(serializers.StillUploadSerializer(upload).data, status.HTTP_201_CREATED)


class StillUploadView(FootageView):
    roles = CURATE
    queryset = StillUpload.objects.select_related("job")
    serializer_class: Any = serializers.StillUploadSerializer


class StillUploadDetail(StillUploadView, generics.RetrieveAPIView):
    """An upload of stills, with its job and its counts."""


class StillUploadFiles(StillUploadView):
    @extend_schema(
        parameters=[serializers.StagedChunkSerializer],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={204: None},
    )
    def put(self, request: Request, pk: str) -> Response:
        """Send a file, in chunks of up to 16 MB, in order. A chunk may be sent again."""
        upload, given = (
            self.get_object(),
            self.checked(serializers.StagedChunkSerializer, request.query_params),
        )
        chunk = request.read(MAX_CHUNK_BYTES + 1)
        if len(chunk) > MAX_CHUNK_BYTES:
            raise BadInput("A chunk can have up to 16 MB.")
        uploads.receive(upload, chunk=chunk, **given)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(parameters=[serializers.StagedFileSerializer])
    def delete(self, request: Request, pk: str) -> Response:
        """Take a file out of the upload."""
        uploads.remove(
            self.get_object(), **self.checked(serializers.StagedFileSerializer, request.query_params)
        )
        return Response(status=status.HTTP_204_NO_CONTENT)


class StillUploadStart(StillUploadView):
    """Make frames of the files that were sent. After a failure, mend the cause and start it again."""

    @extend_schema(responses={202: serializers.StillUploadSerializer})
    def post(self, request: Request, pk: str) -> Response:
        upload = self.get_object()
        vars(upload).update(self.checked(self.serializer_class, request.data))
        uploads.start(upload, caller(request))
        return Response(self.get_serializer(self.get_object()).data, status.HTTP_202_ACCEPTED)


class StillRemarkList(generics.ListAPIView):
    """An upload's report: each file that was skipped and why, and then the other remarks."""

    roles = CURATE
    queryset = StillRemark.objects.none()
    serializer_class = serializers.StillRemarkSerializer

    def get_queryset(self) -> QuerySet[StillRemark]:
        visible = StillUpload.objects.visible_to(caller(self.request))
        return generics.get_object_or_404(visible, pk=self.kwargs["pk"]).remarks.all()
