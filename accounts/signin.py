from typing import Any

from django.http import HttpRequest

from accounts.models import User


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name that failed sign-ins are counted under, so that a change of case earns no more tries."""
    return User.normalize_username((credentials or request.POST).get("username") or "")
