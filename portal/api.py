from typing import Any

from drf_spectacular.views import SpectacularAPIView
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from accounts.authentication import HasRole
from accounts.roles import EVERYONE
from vision.errors import BadInput


class Description(SpectacularAPIView):
    roles = EVERYONE
    permission_classes = [HasRole]


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    return exception_handler(ParseError(str(error)) if isinstance(error, BadInput) else error, context)
