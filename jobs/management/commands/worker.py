import signal
from argparse import ArgumentTypeError
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from jobs.models import Queue


def queue_names(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    if not names or set(names) - set(Queue.values):
        raise ArgumentTypeError(f"{text!r} is not among {', '.join(Queue.values)}")
    return names


class Command(BaseCommand):
    help = "Runs more workers, with no portal."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queues",
            nargs="+",
            type=queue_names,
            default=[Queue.values],
            metavar="QUEUE",
            help=f"any of {', '.join(Queue.values)} (default: all)",
        )

    def handle(self, *_args: Any, queues: list[list[str]], **_options: Any) -> None:
        from jobs.supervisor import workers

        with suppress(KeyboardInterrupt), workers(sorted({name for names in queues for name in names})):
            signal.pause()
