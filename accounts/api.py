from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts import links, people, serializers, tokens
from accounts.authentication import caller
from accounts.models import AuditEntry, Token, User
from accounts.roles import EVERYONE, Role


class Me(generics.RetrieveAPIView):
    """Who you are, and your roles."""

    roles = EVERYONE
    serializer_class = serializers.PersonSerializer

    def get_object(self) -> User:
        return caller(self.request)


class MyPassword(generics.GenericAPIView):
    """Change your password, which ends your other sessions."""

    roles = EVERYONE
    serializer_class = serializers.PasswordSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        form = self.get_serializer(data=request.data)
        form.is_valid(raise_exception=True)
        people.set_password(caller(request), form.validated_data["password"])
        if request.auth is None:
            update_session_auth_hash(request, caller(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class TokenView(generics.GenericAPIView):
    roles = EVERYONE
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return caller(self.request).tokens.all()


class TokenList(TokenView, generics.ListCreateAPIView):
    """Your API tokens. A token may do whatever you may."""

    def get_serializer_class(self) -> type[BaseSerializer]:
        return (
            serializers.NewTokenSerializer if self.request.method == "POST" else serializers.TokenSerializer
        )

    def perform_create(self, serializer: BaseSerializer) -> None:
        token, secret = tokens.create_token(caller(self.request), serializer.validated_data["name"])
        serializer.instance = {**vars(token), "secret": secret}


class TokenDetail(TokenView, generics.DestroyAPIView):
    """Revoke one of your tokens."""

    serializer_class = serializers.TokenSerializer

    def perform_destroy(self, instance: Token) -> None:
        tokens.revoke_token(instance)


class PersonView(generics.GenericAPIView):
    roles = (Role.ADMIN,)
    queryset = User.objects.all()


class PersonList(PersonView, generics.ListCreateAPIView):
    """Everyone with an account. Adding a person returns their invitation link."""

    def get_serializer_class(self) -> type[BaseSerializer]:
        return (
            serializers.InvitationSerializer
            if self.request.method == "POST"
            else serializers.PersonSerializer
        )

    def perform_create(self, serializer: BaseSerializer) -> None:
        by = caller(self.request)
        person = people.add_person(**serializer.validated_data, by=by)
        serializer.instance = {**vars(person), "link": links.issue(person, by)}


class PersonDetail(PersonView, generics.RetrieveUpdateAPIView):
    """A person. Setting `is_active` to false ends their password, sessions, tokens and links."""

    serializer_class = serializers.PersonSerializer
    http_method_names = ["get", "patch", "head", "options"]

    @transaction.atomic
    def perform_update(self, serializer: BaseSerializer) -> None:
        person, by, changes = self.get_object(), caller(self.request), serializer.validated_data
        people.change_person(person, by=by, name=changes.get("name"), roles=changes.get("roles"))
        people.set_active(person, changes.get("is_active", person.is_active), by=by)
        serializer.instance = person


class PersonLink(PersonView):
    """Make a link with which the person sets a password. It replaces their earlier link."""

    serializer_class = serializers.LinkSerializer

    @extend_schema(request=None, responses={201: serializers.LinkSerializer})
    def post(self, request: Request, pk: int) -> Response:
        link = links.issue(self.get_object(), caller(request))
        return Response(self.get_serializer(link).data, status=status.HTTP_201_CREATED)


@extend_schema(parameters=[OpenApiParameter("search", description="Words of the person, action or subject.")])
class AuditLog(generics.ListAPIView):
    """The audit log, newest first."""

    roles = (Role.ADMIN,)
    serializer_class = serializers.AuditEntrySerializer

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return AuditEntry.objects.matching(self.request.query_params.get("search", ""))
