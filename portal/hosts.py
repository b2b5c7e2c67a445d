"""Answers only to this machine's own names, which stops another site from reaching it by DNS rebinding."""

from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.request import split_domain_port, validate_host


def is_ours(name: str) -> bool:
    try:
        # Rebinding needs a name that someone else controls, so an address is always safe.
        ip_address(name.strip("[]"))
    except ValueError:
        return validate_host(name, settings.HOST_NAMES)
    return True


def check_host(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        name, _port = split_domain_port(request.get_host())
        if is_ours(name):
            return respond(request)
        advice = f"Unknown name {name}. Use an IP address, or add the name to CROWDLENS_HOST_NAMES."
        return HttpResponseBadRequest(advice, content_type="text/plain")

    return middleware
