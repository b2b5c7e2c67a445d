"""The web server."""

import errno
import gc
import socket

import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse
from waitress.server import BaseWSGIServer

from vision.errors import BadInput


def listen(host: str, port: int) -> socket.socket:
    if not host:
        # To a socket this means every network, but it more often comes from an unset shell variable.
        raise BadInput("--host is empty. Give an address, or 0.0.0.0 for every network.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BadInput(
                f"Port {port} is in use. Stop what is using it, or choose another with --port."
            ) from None
        cause = getattr(error, "strerror", None) or str(error)
        raise BadInput(f"Cannot listen on {host}, port {port}: {cause.partition(' (')[0]}.") from None


def create_server(listener: socket.socket, host: str) -> BaseWSGIServer:
    settings.HOST_NAMES.append(host)
    # Imports every view now, so that the first visitor does not wait for it.
    reverse("home")
    # Those modules live for good, and searching them for garbage would stall a large request.
    gc.freeze()
    return waitress.create_server(
        WSGIHandler(),
        sockets=[listener],
        ident="CrowdLens",
        # A paused video can hold a thread, and each browser keeps six connections open.
        threads=32,
        connection_limit=300,
        asyncore_use_poll=True,
        # The default of 8 kB would read each piece of an upload in a thousand steps.
        recv_bytes=2**18,
        outbuf_high_watermark=4 * 2**20,
        max_request_body_size=settings.MAX_REQUEST_BYTES,
    )
