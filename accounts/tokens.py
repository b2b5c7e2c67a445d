import secrets

from django.db import transaction

from accounts.audit import record
from accounts.models import Token, User, digest_of


@transaction.atomic
def create_token(user: User, name: str) -> tuple[Token, str]:
    """Returns the token and its secret, which is not stored."""
    secret = f"crowdlens_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=user, name=name, digest=digest_of(secret))
    record(user, "made API token", token)
    return token, secret


@transaction.atomic
def revoke_token(token: Token) -> None:
    record(token.user, "revoked API token", token)
    token.delete()
