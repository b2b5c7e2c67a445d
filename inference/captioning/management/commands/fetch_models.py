from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from vision.errors import BadInput
from vision.kinds.table import kinds
from vision.starter.models import STARTERS


class Command(BaseCommand):
    help = (
        "Prepares a machine that will be off line: checks the starter models, and downloads the pretrained "
        "networks that training starts from. Analysis needs no download."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "names", metavar="NAME", nargs="*", help="timm names, in place of the usual ones."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from huggingface_hub.constants import HF_HUB_CACHE

        from vision.learning.backbones import pretrained

        for starter in dict.fromkeys(STARTERS.values()):
            try:
                starter.load()
            except Exception as error:
                raise BadInput(f"The model {starter.name} is damaged. Install CrowdLens again.") from error
            self.stdout.write(f"{starter.name}: installed")
        usual = [name for kind in kinds().values() for name in kind.pretrained]
        failures = []
        for name in dict.fromkeys(options["names"] or usual):
            try:
                pretrained(name)
            except BadInput as error:
                failures.append(str(error))
            else:
                self.stdout.write(f"{name}: ready, in {HF_HUB_CACHE}")
        if failures:
            raise BadInput(" ".join(failures))
