import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotation.transfer.imports import import_now
from vision.formats.classes import TARGETS, parse_map
from vision.formats.table import READ


class Command(BaseCommand):
    help = "Imports labels from a folder, a zip or a label file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument("--dataset", metavar="NAME", required=True, help="It is made if new.")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="NAME=PART",
            help=f"What a class stands for: {', '.join(TARGETS)}. Usual names need none.",
        )
        parser.add_argument("--format", default="", help=f"If PATH holds several: {', '.join(READ)}.")
        parser.add_argument(
            "--model-labelled",
            nargs="?",
            const="a model",
            default="",
            metavar="MODEL",
            help="A model made the labels, so they are proposals until a person accepts them.",
        )
        parser.add_argument("--fit", action="store_true", help="A new dataset fits frames inside 704x576.")
        parser.add_argument("--preview", action="store_true", help="Say what is there, and store nothing.")
        parser.add_argument("--json", action="store_true", help="Print the whole report as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        row = import_now(
            options["path"],
            options["dataset"],
            map=parse_map(options["map"]),
            format=options["format"],
            model=options["model_labelled"],
            fit=options["fit"],
            started=not options["preview"],
        )
        report = {
            "dataset": row.dataset.name if row.dataset else row.dataset_name,
            **(row.report or row.preview or {}),
        }
        if row.report:
            report["url"] = row.get_absolute_url()
        if options["json"]:
            self.stdout.write(json.dumps({**report, "notes": [note._asdict() for note in row.notes]}))
        else:
            self.stdout.write("\n".join("".join(filter(str.isprintable, line)) for line in readable(report)))


def readable(report: dict[str, Any]) -> Iterator[str]:
    yield "{title}: {frames:,} frames with {labels:,} labels".format(
        title=report["format_title"], **report["source"]
    )
    for found in report["classes"]:
        part = found["part"] or f"not mapped; use --map '{found['name']}=PART'"
        yield f"  {found['name']} ({found['count']:,}): {part}"
    if "url" not in report:
        yield "{with_image:,} have their image, {attached:,} go on frames of “{dataset}”.".format(**report)
    elif report["frames"]:
        yield "“{dataset}”: {added:,} frames added, {updated:,} updated, {unchanged:,} unchanged".format(
            **report
        )
        yield "Imported {people:,} people: {boxes:,} boxes ({small:,} small), {points:,} head points".format(
            **report
        )
        yield "{ignored:,} ignored regions; {empty:,} frames with nobody, {unlabelled:,} unlabelled".format(
            **report
        )
    else:
        yield "Nothing was imported."
    for reason in report["reasons"]:
        more = f"; and {reason['notes'] - 1:,} more like it" if reason["notes"] > 1 else ""
        yield f"{reason['action'].capitalize()} {reason['amount']}".strip() + f": {reason['why']}"
        yield f"  {reason['first']}{more}"
    if "url" in report and report["reasons"]:
        yield f"Every file and row is listed by --json, and in the portal at {report['url']}"
