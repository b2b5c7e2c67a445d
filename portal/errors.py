"""Error pages. Under /api/ they are JSON, like every other reply there."""

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from vision.errors import BadInput


def _reply(request: HttpRequest, status: int, heading: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": advice}, status=status)
    # Rendered without the request, so that it needs neither the session nor the database.
    page = render_to_string("portal/error.html", {"status": status, "heading": heading, "advice": advice})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "The request could not be understood."
    if isinstance(exception, BadInput):
        advice = str(exception)
    elif isinstance(exception, RequestDataTooBig):
        advice = "The request is too large."
    return _reply(request, 400, "That did not work", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "None of your roles allows this. An administrator can give you the one that you need."
    return _reply(request, 403, "You cannot open this page", advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and try again. CrowdLens needs cookies to be allowed."
    return _reply(request, 403, "This form has expired", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _reply(
        request, 404, "Page not found", "There is nothing at this address. It may have been deleted."
    )


def server_error(request: HttpRequest) -> HttpResponse:
    advice = "The server's output has the details. Try again, and tell an administrator if it goes on."
    return _reply(request, 500, "Something went wrong", advice)


class BadInputMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return bad_request(request, exception) if isinstance(exception, BadInput) else None
