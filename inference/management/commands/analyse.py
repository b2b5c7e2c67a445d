from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from inference.analyses import analyse_now
from inference.intake import take_in
from inference.report import json_report, overview


class Command(BaseCommand):
    help = "Analyses a video now, and stores the result for review."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("video", metavar="VIDEO", type=Path)
        parser.add_argument(
            "--camera",
            metavar="NAME",
            help="NAME or SITE/NAME; made if new. Without it the file gets its own.",
        )
        parser.add_argument(
            "--line",
            action="append",
            default=[],
            metavar="X1,Y1,X2,Y2",
            help="A counting line for this recording alone, in pixels. Top to bottom, in is left to right.",
        )
        parser.add_argument("--json", action="store_true", help="Print the whole result as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        analysis = analyse_now(*take_in(options["video"], options["camera"], options["line"]))
        if options["json"]:
            for piece in json_report(analysis):
                self.stdout.write(piece, ending="")
        else:
            self.stdout.write("\n".join(readable(overview(analysis))))


def readable(report: dict[str, Any]) -> Iterator[str]:
    def level(figures: dict[str, Any]) -> str:
        if figures["mean"] is None:
            return "no data"
        return f"{figures['mean']:.1f} on average, {figures['peak']:.1f} at the peak"

    yield "{name}: {duration:.1f} s, {frames} frames of {width}x{height}, camera “{camera}”".format(**report)
    yield f"People: {level(report['count'])}"
    yield from (f"{zone['name']}: {level(zone)}" for zone in report["zones"])
    yield from ("{name}: {in} in, {out} out".format(**line) for line in report["lines"])
    if report["flow"]:
        yield "Classified flow: {in} in, {out} out".format(**report["flow"])
    yield from ("No data from {start:.1f} s to {end:.1f} s".format(**gap) for gap in report["gaps"])
    yield from ["At {start:.1f} s: {text}".format(**found) for found in report["incidents"]] or [
        "No incidents"
    ]
    yield from ("At {t:.1f} s, written by a model: {text}".format(**one) for one in report["captions"])
    yield f"Review it in the portal at {report['url']}"
