import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from training.registry.uploading import import_now


class Command(BaseCommand):
    help = "Adds a model from a bundle, without activating it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("bundle", metavar="BUNDLE", type=Path, help="The zip that a model's page gives.")
        parser.add_argument("--name", default="", help="By default, the one in the bundle.")
        parser.add_argument("--json", action="store_true", help="Print its name and version as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        model = import_now(options["bundle"], options["name"])
        facts = {"model": model.name, "kind": model.kind, "version": model.version}
        self.stdout.write(
            json.dumps(facts)
            if options["json"]
            else "Added {model} ({kind}, version {version}).".format(**facts)
        )
