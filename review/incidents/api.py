from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from footage.api import FootageView
from footage.ranges import file_response
from footage.roles import MANAGE, WATCH
from inference.models import Incident
from review.incidents import inbox, judging, serializers
from review.incidents.serializers import ReviewedInFullSerializer, ReviewedSerializer
from review.incidents.thumbnails import thumbnail_of

CHANGED = {200: ReviewedSerializer, 409: OpenApiResponse(description="Someone else has changed it.")}


class IncidentView(FootageView):
    roles: Any = MANAGE
    queryset = inbox.with_reviews(Incident.objects.all())
    serializer_class = ReviewedSerializer

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, judging.Conflict):
            return Response({"detail": str(exc)}, status.HTTP_409_CONFLICT)
        return super().handle_exception(exc)

    def as_it_stands(self, code: int = status.HTTP_200_OK) -> Response:
        return Response(ReviewedSerializer(self.get_object()).data, code)


@extend_schema_view(get=extend_schema(parameters=[serializers.InboxFilterSerializer]))
class Inbox(IncidentView, generics.ListAPIView):
    """Incidents with their verdicts, latest first. Unless `state` says otherwise, those that have none."""

    roles = {"GET": WATCH, "POST": MANAGE}

    def get_queryset(self) -> QuerySet[Incident]:
        wanted = self.checked(serializers.InboxFilterSerializer, self.request.query_params)
        return inbox.in_state(inbox.matching(caller(self.request), wanted), wanted["state"])

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return inbox.loaded(super().paginate_queryset(queryset.values_list("pk", flat=True)) or ())

    @extend_schema(request=serializers.NewIncidentSerializer, responses={201: ReviewedSerializer})
    def post(self, request: Request) -> Response:
        """Add an incident by hand. It is confirmed from the start, and no analysis changes it."""
        described = self.checked(serializers.NewIncidentSerializer, request.data)
        added = judging.add_incident(caller(request), **described)
        return Response(
            ReviewedSerializer(super().get_queryset().get(pk=added.pk)).data, status.HTTP_201_CREATED
        )


class IncidentReview(IncidentView):
    roles = {"GET": WATCH, "PATCH": MANAGE}

    @extend_schema(responses=ReviewedInFullSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An incident with its verdict, its history and the signals that raised it."""
        return Response(ReviewedInFullSerializer(self.get_object()).data)

    @extend_schema(request=serializers.DecisionSerializer, responses=CHANGED)
    def patch(self, request: Request, pk: int) -> Response:
        """Give a verdict, or assign the incident."""
        wanted = self.checked(serializers.DecisionSerializer, request.data)
        judging.decide(self.get_object(), caller(request), **wanted)
        return self.as_it_stands()


class Notes(IncidentView):
    @extend_schema(request=serializers.IncidentNoteSerializer, responses={201: ReviewedSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a note."""
        note = self.checked(serializers.IncidentNoteSerializer, request.data)
        judging.add_note(self.get_object(), caller(request), note["text"])
        return self.as_it_stands(status.HTTP_201_CREATED)


class Undo(IncidentView):
    @extend_schema(request=None, responses=CHANGED)
    def post(self, request: Request, pk: int) -> Response:
        """Take back your latest verdict, assignment or note. It stays in the history, marked as undone."""
        judging.undo(self.get_object(), caller(request))
        return self.as_it_stands()


class IncidentThumbnail(IncidentView):
    roles = WATCH

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """A still of the moment when it was raised, with its place marked. It outlives the footage."""
        if not (name := thumbnail_of(self.get_object())):
            raise Http404
        return file_response(request, name, "image/jpeg")
