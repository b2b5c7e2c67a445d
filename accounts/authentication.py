"""How the API learns who is calling, and whether they may."""

from datetime import timedelta
from typing import TYPE_CHECKING, cast

from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.models import Token, User, digest_of
from accounts.roles import api_roles

if TYPE_CHECKING:
    from rest_framework.views import APIView


def caller(request: Request) -> User:
    """The person behind a request that HasRole has let through."""
    return cast(User, request.user)


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = (
            Token.objects.select_related("user").filter(digest=digest_of(key), user__is_active=True).first()
        )
        if token is None:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        now = timezone.now()
        # Noting every use would make each read wait for the database's write lock.
        if token.used_at is None or now - token.used_at > timedelta(minutes=1):
            Token.objects.filter(pk=token.pk).update(used_at=now)
        return token.user, token


class HasRole(BasePermission):
    message = "None of your roles allows this."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return request.user.is_authenticated and request.user.has_role(*api_roles(view, request.method or ""))
