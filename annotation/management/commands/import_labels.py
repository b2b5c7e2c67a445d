import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotation.clips import imports as clips
from annotation.transfer.imports import import_now
from vision.errors import BadInput
from vision.formats.classes import TARGETS, parse_map
from vision.formats.table import READ

SHOWN_NOTES = 10
PEOPLE = (
    "Imported {people:,} people: {boxes:,} boxes ({small:,} small), {points:,} head points",
    "{ignored:,} ignored regions; {empty:,} frames with nobody, {unlabelled:,} unlabelled",
)
CAPTIONS = ("Imported {captions:,} captions; {unlabelled:,} frames have none",)


class Command(BaseCommand):
    help = "Imports labels from a folder, a zip or a label file, or clips from folders by class."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument("--dataset", metavar="NAME", required=True, help="It is made if new.")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="NAME=PART",
            help=f"What a class stands for: {', '.join(TARGETS)}. For clips: fight, calm, unlabelled or skip."
            " Usual names need none.",
        )
        parser.add_argument(
            "--sources",
            action="append",
            default=[],
            type=Path,
            metavar="CSV",
            help="For clips: a table of each one's source, class or split. One inside PATH needs no option.",
        )
        parser.add_argument("--format", default="", help=f"If PATH holds several: {', '.join(READ)}, clips.")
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
        told = options["format"].casefold() == "clips" or options["sources"]
        if told or (not options["format"] and clips.holds_clips(options["path"], options["dataset"])):
            self.import_clips(options)
        else:
            self.import_frames(options)

    def import_clips(self, options: dict[str, Any]) -> None:
        if options["model_labelled"] or options["fit"]:
            raise BadInput("--model-labelled and --fit are for frames, and these are clips.")
        pairs = [text.rpartition("=")[::2] for text in options["map"]]
        row = clips.import_now(
            options["path"], options["dataset"], options["sources"], pairs, options["preview"]
        )
        report = {**(row.report or {}), **({"url": row.get_absolute_url()} if row.dataset else {})}
        self.write(json.dumps(report) if options["json"] else None, readable_clips(report))

    def write(self, as_json: str | None, lines: Iterator[str]) -> None:
        self.stdout.write(as_json or "\n".join("".join(filter(str.isprintable, line)) for line in lines))

    def import_frames(self, options: dict[str, Any]) -> None:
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
        as_json = (
            json.dumps({**report, "notes": [note._asdict() for note in row.notes]})
            if options["json"]
            else None
        )
        self.write(as_json, readable(report))


def readable_clips(report: dict[str, Any]) -> Iterator[str]:
    yield "{clips:,} clips: {fight:,} with a fight, {calm:,} without, {unlabelled:,} unlabelled".format(
        **report
    )
    yield "{sources:,} sources; {without_source:,} clips have none, and count as one each".format(**report)
    if "url" in report:
        yield "“{dataset}”: {added:,} clips added, {updated:,} updated, {unchanged:,} unchanged".format(
            **report
        )
    for note in report["notes"][:SHOWN_NOTES]:
        yield f"{note['action'].capitalize()} {note['file']}: {note['why']}"
    if len(report["notes"]) > SHOWN_NOTES:
        yield f"--json lists all {len(report['notes']):,} notes."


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
        yield from (line.format(**report) for line in (CAPTIONS if "captions" in report else PEOPLE))
    else:
        yield "Nothing was imported."
    for reason in report["reasons"]:
        more = f"; and {reason['notes'] - 1:,} more like it" if reason["notes"] > 1 else ""
        yield f"{reason['action'].capitalize()} {reason['amount']}".strip() + f": {reason['why']}"
        yield f"  {reason['first']}{more}"
    if "url" in report and report["reasons"]:
        yield f"Every file and row is listed by --json, and in the portal at {report['url']}"
