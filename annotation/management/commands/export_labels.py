import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotation.models import Dataset
from annotation.transfer.exports import export_now
from footage.names import name_key
from vision.errors import BadInput
from vision.formats.table import WRITTEN


class Command(BaseCommand):
    help = "Writes a dataset's labels and images to a zip."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="The dataset.")
        parser.add_argument("out", metavar="OUT", type=Path, help="The zip to write.")
        parser.add_argument("--format", metavar="F", required=True, help=f"One of {', '.join(WRITTEN)}.")
        parser.add_argument("--json", action="store_true", help="Print the report as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = Dataset.objects.filter(key=name_key(options["name"])).first()
        if dataset is None:
            known = ", ".join(Dataset.objects.values_list("name", flat=True)[:20]) or "none yet"
            raise BadInput(f"There is no dataset called “{options['name']}”. There are: {known}.")
        report = {**export_now(dataset, options["format"], options["out"]), "path": str(options["out"])}
        self.stdout.write(json.dumps(report) if options["json"] else "\n".join(readable(report)))


def readable(report: dict[str, Any]) -> Iterator[str]:
    yield "{path}: {frames:,} frames ({empty:,} with nobody), {people:,} people, {boxes:,} boxes".format(
        **report
    )
    if report["unfinished"]:
        yield f"Frames left out, since they are not labelled yet: {report['unfinished']:,}"
    yield from ("{why}: {count:,}".format(**loss) for loss in report["not_held"])
