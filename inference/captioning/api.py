from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from footage.api import FootageView
from footage.models import Recording
from footage.roles import MANAGE, WATCH
from inference.captioning import judging, requests, serializers
from inference.captioning.models import Caption
from inference.captioning.search import having
from inference.captioning.serializers import StoredCaptionSerializer
from inference.models import Incident


class CaptionView(FootageView):
    roles: Any = WATCH
    queryset: Any = Caption.objects.select_related("judged_by")
    serializer_class = StoredCaptionSerializer


@extend_schema_view(get=extend_schema(parameters=[serializers.CaptionFilterSerializer]))
class CaptionList(CaptionView, generics.ListAPIView):
    """Captions, latest footage first. One that is withheld has no text, and says why."""

    def get_queryset(self) -> QuerySet[Caption]:
        wanted = self.checked(serializers.CaptionFilterSerializer, self.request.query_params)
        captions = Caption.objects.visible_to(caller(self.request)).of_standing().select_related("judged_by")
        words = wanted.pop("q", "")
        return (having(captions, words) if words else captions).filter(**wanted)


class CaptionDetail(CaptionView, generics.RetrieveAPIView):
    """A caption."""

    roles = {"GET": WATCH, "PUT": MANAGE, "DELETE": MANAGE}

    @extend_schema(request=serializers.CaptionTextSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Accept or edit it, which lets it into reports. An edit also becomes a label."""
        text = self.checked(serializers.CaptionTextSerializer, request.data)["text"]
        return Response(StoredCaptionSerializer(judging.vouch(self.get_object(), text, caller(request))).data)

    @extend_schema(responses={200: StoredCaptionSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Reject it. It is no longer shown, and no later analysis brings it back."""
        return Response(StoredCaptionSerializer(judging.reject(self.get_object(), caller(request))).data)


class CaptionMoment(CaptionView):
    """Have a moment of a recording described. Poll the caption until it is no longer waiting."""

    queryset = Recording.objects.all()

    @extend_schema(request=serializers.CaptionMomentSerializer, responses={202: StoredCaptionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        t = self.checked(serializers.CaptionMomentSerializer, request.data)["t"]
        caption = requests.request_moment(self.get_object(), t, caller(request))
        return Response(StoredCaptionSerializer(caption).data, status.HTTP_202_ACCEPTED)


class CaptionIncident(CaptionView):
    """Have an incident described anew, unless a manager has judged its caption."""

    queryset = Incident.objects.all()

    @extend_schema(request=None, responses={202: StoredCaptionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        caption = requests.request_incident(self.get_object(), caller(request))
        return Response(StoredCaptionSerializer(caption).data, status.HTTP_202_ACCEPTED)
