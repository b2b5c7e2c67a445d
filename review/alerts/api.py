from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.authentication import caller
from footage.api import Detail, FootageView
from footage.roles import WATCH
from inference.models import Incident
from review.alerts import destinations, serializers
from review.alerts.acknowledging import acknowledge
from review.alerts.models import Alert, Destination
from review.alerts.roles import ACKNOWLEDGE, FOLLOW, SET_ADDRESSES
from review.alerts.serializers import AcknowledgementSerializer, DestinationWithSecretSerializer


class DestinationView(FootageView):
    roles: Any = SET_ADDRESSES
    queryset = Destination.objects.all().for_listing()
    serializer_class = serializers.DestinationSerializer


class DestinationList(DestinationView, generics.ListAPIView):
    """Where alerts go, and whether each address works."""

    roles = {"GET": FOLLOW, "POST": SET_ADDRESSES}

    @extend_schema(responses={201: DestinationWithSecretSerializer})
    def post(self, request: Request) -> Response:
        """Add a destination. The reply has a webhook's signing secret, which is not shown again."""
        given = {"portal_url": request.build_absolute_uri("/")} | self.checked(
            self.serializer_class, request.data
        )
        destination = destinations.save_destination(Destination(), caller(request), **given)
        return Response(DestinationWithSecretSerializer(destination).data, status.HTTP_201_CREATED)


class DestinationDetail(DestinationView, Detail):
    """A destination. Messages that are waiting go to a new address, and are cancelled by deleting it."""

    roles = {"GET": FOLLOW, "PATCH": SET_ADDRESSES, "DELETE": SET_ADDRESSES}

    def perform_update(self, serializer: BaseSerializer) -> None:
        assert serializer.instance
        destinations.save_destination(serializer.instance, caller(self.request), **serializer.validated_data)

    def perform_destroy(self, instance: Any) -> None:
        destinations.delete_destination(instance, caller(self.request))


class DestinationTest(DestinationView):
    @extend_schema(request=None, responses={204: None, 400: OpenApiResponse(description="Why it failed.")})
    def post(self, request: Request, pk: int) -> Response:
        """Send a test message now."""
        destinations.send_test(self.get_object(), caller(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class DestinationSecret(DestinationView):
    @extend_schema(request=None, responses=DestinationWithSecretSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Replace a webhook's signing secret."""
        destination = self.get_object()
        destinations.renew_secret(destination, caller(request))
        return Response(DestinationWithSecretSerializer(destination).data)


@extend_schema(parameters=[serializers.AlertFilterSerializer])
class AlertList(FootageView, generics.ListAPIView):
    """Which destination was told of which incident, and when. Latest first."""

    roles = WATCH
    queryset = Alert.objects.select_related("delivery").defer("delivery__message")
    serializer_class = serializers.AlertSerializer

    def get_queryset(self) -> QuerySet[Alert]:
        wanted = self.checked(serializers.AlertFilterSerializer, self.request.query_params)
        return super().get_queryset().filter(**wanted)


@extend_schema_view(get=extend_schema(responses=AcknowledgementSerializer(many=True)))
class Acknowledgements(FootageView):
    roles = {"GET": WATCH, "POST": ACKNOWLEDGE}
    queryset = Incident.objects.all()
    serializer_class = AcknowledgementSerializer
    pagination_class = None

    def get(self, request: Request, pk: int) -> Response:
        """Who acknowledged an incident, and when: one for each severity that it has had."""
        rows = self.get_object().acknowledgements.select_related("by")
        return Response(self.get_serializer(rows, many=True).data)

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Acknowledge an incident. If someone already has, theirs is returned."""
        return Response(self.get_serializer(acknowledge(self.get_object(), caller(request))).data)
