from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.authentication import caller
from annotation.roles import CURATE
from annotation.transfer import exports, imports, serializers
from annotation.transfer.models import Export, Import
from footage.api import FootageView
from footage.ranges import file_response
from footage.serializers import ChunkSerializer
from footage.uploads import MAX_CHUNK_BYTES, WrongOffset
from vision.errors import BadInput
from vision.formats.sequences import safe_name
from vision.formats.sheets import Note
from vision.formats.table import FORMATS
from vision.spreadsheets import csv_text


class FormatList(generics.GenericAPIView):
    """The formats of labels. All are imported, and those marked so are exported too."""

    roles = CURATE
    serializer_class = serializers.FormatSerializer
    pagination_class = None

    @extend_schema(responses=serializers.FormatSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(self.get_serializer(FORMATS.values(), many=True).data)


class ImportView(FootageView):
    roles = CURATE
    queryset = Import.objects.defer("packed_notes")
    serializer_class: type[BaseSerializer] = serializers.ImportSerializer


class ImportList(ImportView, generics.ListAPIView):
    """Imports, latest first."""

    @extend_schema(request=serializers.NewImportSerializer, responses={201: serializers.ImportSerializer})
    def post(self, request: Request) -> Response:
        """Send a file, or announce one to send in chunks. Once it is here, it is previewed or imported."""
        given = self.checked(serializers.NewImportSerializer, request.data)
        if dataset := given.pop("dataset", None):
            given["dataset_name"] = dataset.name
        if file := given.pop("file", None):
            given.update(name=file.name, size_bytes=file.size)
        row = imports.begin(caller(request), started=given.pop("start"), **given)
        for chunk in file.chunks(MAX_CHUNK_BYTES) if file else []:
            imports.receive(row, row.received_bytes, chunk)
        return Response(self.get_serializer(row).data, status.HTTP_201_CREATED)


class ImportDetail(ImportView, generics.RetrieveDestroyAPIView):
    """An import, with its preview or report. Deleting it stops it, and never deletes frames or labels."""

    def perform_destroy(self, instance: Import) -> None:
        imports.give_up(instance)


class ImportChunk(ImportView):
    @extend_schema(parameters=[ChunkSerializer], request={"application/octet-stream": OpenApiTypes.BINARY})
    def put(self, request: Request, pk: str) -> Response:
        """Send the next chunk, of up to 16 MB, or one again. An offset past what has arrived gets 409."""
        row, chunk = self.get_object(), request.read(MAX_CHUNK_BYTES + 1)
        if len(chunk) > MAX_CHUNK_BYTES:
            raise BadInput("A chunk can have up to 16 MB.")
        try:
            imports.receive(row, self.checked(ChunkSerializer, request.query_params)["offset"], chunk)
        except WrongOffset as error:
            return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
        except Import.DoesNotExist:
            raise Http404 from None
        return Response(self.get_serializer(row).data)


class ImportStep(ImportView):
    """`start` imports with these choices. `preview` reads the file again with them, and stores nothing."""

    started = False

    @extend_schema(request=serializers.ChoicesSerializer, responses={202: serializers.ImportSerializer})
    def post(self, request: Request, pk: str) -> Response:
        row, given = self.get_object(), self.checked(serializers.ChoicesSerializer, request.data)
        imports.go_on(row, caller(request), started=self.started, **given)
        return Response(self.get_serializer(row).data, status.HTTP_202_ACCEPTED)


class ImportNotes(ImportView):
    """Each file and row that was skipped, repaired or small, and why."""

    @extend_schema(responses=serializers.NoteSerializer(many=True))
    def get(self, request: Request, pk: str) -> Response:
        page = self.paginate_queryset(self.get_object().notes)
        return self.get_paginated_response(serializers.NoteSerializer(page, many=True).data)


class ImportNotesFile(ImportView):
    """The same notes, for a spreadsheet."""

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, pk: str) -> HttpResponseBase:
        row = self.get_object()
        headers = {
            "Content-Disposition": content_disposition_header(True, f"{safe_name(row.name)} report.csv")
        }
        return HttpResponse(csv_text([Note._fields, *row.notes]), "text/csv; charset=utf-8", headers=headers)


class ExportView(FootageView):
    roles = CURATE
    queryset = Export.objects.filter(path="", dataset__hidden=False)
    serializer_class = serializers.ExportSerializer


class ExportList(ExportView, generics.ListCreateAPIView):
    """Exports of the last day. Asking for one starts the job that writes its zip."""

    def perform_create(self, serializer: BaseSerializer) -> None:
        serializer.instance = exports.start(by=caller(self.request), **serializer.validated_data)


class ExportDetail(ExportView, generics.RetrieveDestroyAPIView):
    """An export, with what its format could not hold."""


class ExportFile(ExportView):
    """The zip, with Range."""

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: str) -> HttpResponseBase:
        row = self.get_object()
        if not row.file:
            return Response({"detail": "The zip is not ready."}, status.HTTP_409_CONFLICT)
        return file_response(
            request, row.file, "application/zip", safe_name(f"{row.dataset}-{row.format}.zip")
        )
