"""Counting and recording attempts to sign in."""

from typing import Any

from django.http import HttpRequest

from accounts.audit import record
from accounts.models import User


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name that failed sign-ins are counted under, so that a change of case earns no more tries."""
    return User.normalize_username((credentials or request.POST).get("username") or "")


def record_success(request: HttpRequest, user: User, **_signal: Any) -> None:
    record(user, "signed in", user, address=request.META.get("REMOTE_ADDR"))


def record_failure(request: HttpRequest, credentials: dict[str, Any], **_signal: Any) -> None:
    # An unknown name may be a password typed in the wrong box, and tries during a lock-out have no limit.
    user = User.objects.filter(username=attempted_name(request, credentials)).first()
    if user and not getattr(request, "axes_locked_out", False):
        record(user, "failed to sign in", user, address=request.META.get("REMOTE_ADDR"))
