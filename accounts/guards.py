"""Who may open which page. A page that declares nothing is refused to everyone."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from accounts.models import User
from accounts.roles import Role

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class SignedInRequest(HttpRequest):
    """The type of the request that a guarded page receives."""

    user: User


def roles_required(*roles: Role) -> Callable[[View], View]:
    """Opens a page to people who hold any of the roles."""

    def declare(view: View) -> View:
        vars(view)["roles"] = roles
        return view

    return declare


def public(view: View) -> View:
    vars(view)["public"] = True
    return view


def page_roles(view: object) -> tuple[Role, ...]:
    return getattr(view, "roles", ())


class RoleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: object, *_arguments: Any) -> HttpResponse | None:
        # An endpoint is guarded by HasRole, once REST framework has read its token.
        is_endpoint = hasattr(view, "cls")
        if is_endpoint or getattr(view, "public", False):
            return None
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if not request.user.has_role(*page_roles(view)):
            raise PermissionDenied
        return None
