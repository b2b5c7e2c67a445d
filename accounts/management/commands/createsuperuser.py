from typing import Any

from django.core.management.base import BaseCommand

from vision.errors import BadInput


class Command(BaseCommand):
    help = "Replaces Django's command, which does not know of roles."

    def handle(self, *_args: Any, **_options: Any) -> None:
        raise BadInput("There are no superusers. `serve` prints a link that makes the first administrator.")
