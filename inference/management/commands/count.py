import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand


class Command(BaseCommand):
    help = "Counts the people in still images."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("images", nargs="+", metavar="IMAGE")
        parser.add_argument(
            "--model", default="", metavar="NAME", help="By default, the one in use for all cameras."
        )
        parser.add_argument("--json", action="store_true", help="Print one line of JSON an image.")

    def handle(self, *args: Any, **options: Any) -> None:
        from inference.stills import count_stills

        for counted in count_stills(((path, path) for path in options["images"]), options["model"]):
            self.stdout.write(
                json.dumps(counted) if options["json"] else f"{counted['count']:7.1f}  {counted['path']}"
            )
