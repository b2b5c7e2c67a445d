from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, Serializer

from accounts import audit
from accounts.authentication import caller
from footage import files, serializers, uploads
from footage.cameras import camera_named
from footage.deleting import Deletable, delete
from footage.ingest import add_recording
from footage.models import Camera, Recording, Site, Upload, suffix_of
from footage.pictures import first_picture, jpeg_at
from footage.playback import file_tag, playback_of
from footage.ranges import file_response
from footage.roles import KNOW_CAMERAS, MANAGE, SET_UP, WATCH
from footage.scene import StaleScene, save_scene, scene_of
from vision.errors import BadInput
from vision.video import Video


class FootageView(generics.GenericAPIView):
    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().visible_to(caller(self.request))  # type: ignore[attr-defined]

    def checked(self, serializer: type[Serializer], data: Any) -> dict[str, Any]:
        given = serializer(data=data, context=self.get_serializer_context())
        given.is_valid(raise_exception=True)
        return given.validated_data


class Detail(FootageView, generics.RetrieveUpdateDestroyAPIView):
    http_method_names = ["get", "head", "options", "patch", "delete"]

    def perform_destroy(self, instance: Deletable) -> None:
        delete(instance, caller(self.request))


class SiteList(FootageView, generics.ListCreateAPIView):
    """Sites. Each has the time zone in which its cameras' times are read and shown."""

    roles = {"GET": KNOW_CAMERAS, "POST": SET_UP}
    queryset = Site.objects.all()
    serializer_class = serializers.SiteSerializer


class SiteDetail(Detail):
    """A site. A new zone moves the recordings whose time came from a file. Deleting takes its cameras too."""

    roles = {"GET": KNOW_CAMERAS, "PATCH": SET_UP, "DELETE": SET_UP}
    queryset = Site.objects.all()
    serializer_class = serializers.SiteSerializer


class CameraList(FootageView, generics.ListCreateAPIView):
    """Cameras. Only a name is needed to add one."""

    roles = KNOW_CAMERAS
    queryset = Camera.objects.all()
    serializer_class = serializers.CameraSerializer


class CameraDetail(Detail):
    """A camera. Deleting takes its recordings and results too."""

    roles = {"GET": KNOW_CAMERAS, "PATCH": SET_UP, "DELETE": SET_UP}
    queryset = Camera.objects.all()
    serializer_class = serializers.CameraSerializer


class CameraScene(FootageView):
    """A camera's lines, zones and ignored areas. For a line drawn top to bottom, "in" is left to right."""

    roles = {"GET": WATCH, "PATCH": MANAGE}
    queryset = Camera.objects.all()
    serializer_class = serializers.SceneSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(scene_of(self.get_object()))

    def patch(self, request: Request, pk: int) -> Response:
        """Replace each list that is given. A `revision` that is no longer the latest gets 409."""
        camera = self.get_object()
        try:
            save_scene(camera, caller(request), **self.checked(serializers.SceneSerializer, request.data))
        except StaleScene as error:
            return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
        return Response(scene_of(camera))


class RecordingView(FootageView):
    roles: Any = WATCH
    queryset = Recording.objects.select_related("camera__site")
    serializer_class: type[BaseSerializer] = serializers.RecordingSerializer


@extend_schema_view(get=extend_schema(parameters=[serializers.RecordingFilterSerializer]))
class RecordingList(RecordingView, generics.ListAPIView):
    """Recordings, latest first."""

    parser_classes = [MultiPartParser]

    def filter_queryset(self, queryset: Any) -> Any:
        return queryset.filter(
            **self.checked(serializers.RecordingFilterSerializer, self.request.query_params)
        )

    @extend_schema(
        request=serializers.NewRecordingSerializer, responses={201: serializers.RecordingSerializer}
    )
    def post(self, request: Request) -> Response:
        """Add a recording of up to 256 MB in one request. Larger ones go to /api/uploads/."""
        given, by = self.checked(serializers.NewRecordingSerializer, request.data), caller(request)
        file = given["file"]
        files.check_room(file.size)
        with files.scratch_file(suffix_of(file.name)) as path:
            with path.open("wb") as copy:
                copy.writelines(file.chunks())
            video = Video(path)
            with transaction.atomic():  # A refusal takes the new camera back.
                camera = given.get("camera") or camera_named(given["camera_name"], by)
                recording = add_recording(
                    path, camera, by, file.name, starts_at=given.get("starts_at"), move=True, video=video
                )
        return Response(self.get_serializer(recording).data, status.HTTP_201_CREATED)


class RecordingDetail(RecordingView, Detail):
    """A recording. Its start time can be changed, and its frame rate if it has no timestamps."""

    roles = {"GET": WATCH, "PATCH": WATCH, "DELETE": MANAGE}


class RecordingPlayback(RecordingView):
    """Where a browser finds the recording's video, or the job that is still preparing it."""

    serializer_class = serializers.PlaybackSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(self.get_serializer(playback_of(self.get_object())).data)


class RecordingVideo(RecordingView):
    """H.264 in MP4, with Range. Its clock is that of the results."""

    @extend_schema(responses={(200, "video/mp4"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        recording = self.get_object()
        wanted = request.query_params.get("file")
        if wanted == "original":
            return file_response(request, recording.original.name, "video/mp4")
        if not playback_of(recording).ready:
            return Response({"detail": Recording.Playback.PENDING.label + "."}, status.HTTP_409_CONFLICT)
        if wanted not in (None, file_tag(recording)):
            raise Http404
        return file_response(request, (recording.copy or recording.original).name, "video/mp4")


class RecordingOriginal(RecordingView):
    """The file as it was added, under its own name."""

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        recording = self.get_object()
        audit.record(caller(request), "downloaded recording", recording)
        return file_response(request, recording.original.name, "application/octet-stream", recording.name)


class RecordingPicture(RecordingView):
    """A still, upright and in the shape that a player shows, of at most 1280 pixels a side."""

    @extend_schema(
        parameters=[serializers.MomentSerializer], responses={(200, "image/jpeg"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        recording = self.get_object()
        if t := self.checked(serializers.MomentSerializer, request.query_params).get("t"):
            return HttpResponse(
                jpeg_at(recording, t), "image/jpeg", headers={"Cache-Control": "private, no-cache"}
            )
        return file_response(request, first_picture(recording), "image/jpeg")


class UploadView(FootageView):
    roles = WATCH
    queryset = Upload.objects.none()
    serializer_class = serializers.UploadSerializer

    def get_queryset(self) -> QuerySet[Upload]:
        own = Upload.objects.filter(created_by=caller(self.request))
        return own.select_related("camera__site", "recording__camera__site")


class UploadList(UploadView, generics.ListCreateAPIView):
    """Your uploads of the last day. Posting the same `fingerprint` again finds an unfinished one."""

    def perform_create(self, serializer: BaseSerializer) -> None:
        serializer.instance = uploads.begin(by=caller(self.request), **serializer.validated_data)


class UploadDetail(UploadView, generics.RetrieveDestroyAPIView):
    """An upload and how much of it has arrived. Deleting it gives it up, and never deletes a recording."""

    @extend_schema(
        parameters=[serializers.ChunkSerializer], request={"application/octet-stream": OpenApiTypes.BINARY}
    )
    def put(self, request: Request, pk: str) -> Response:
        """Send the next chunk, of up to 16 MB. The last makes the recording; a wrong offset gets 409."""
        upload = self.get_object()
        offset = self.checked(serializers.ChunkSerializer, request.query_params)["offset"]
        chunk = request.read(uploads.MAX_CHUNK_BYTES + 1)
        if len(chunk) > uploads.MAX_CHUNK_BYTES:
            raise BadInput("A chunk can have up to 16 MB.")
        try:
            uploads.receive(upload, offset, chunk)
        except uploads.WrongOffset as error:
            return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
        except uploads.Refused as error:
            return Response({"detail": str(error), "refused": True}, status.HTTP_400_BAD_REQUEST)
        except Upload.DoesNotExist:
            raise Http404 from None
        return Response(self.get_serializer(upload).data)
