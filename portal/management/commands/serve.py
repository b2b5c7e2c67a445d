import socket
from argparse import ArgumentTypeError
from contextlib import suppress
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser

from accounts import links
from accounts.people import needs_administrator
from jobs.models import Queue


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


class Command(BaseCommand):
    help = "Serves the portal, with its workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a simulated camera and analyse its clip")
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: this one only)"
        )
        parser.add_argument(
            "--port", type=port_number, default=8000, help="0 picks a free one (default: 8000)"
        )

    def handle(self, *_args: Any, demo: bool, host: str, port: int, **_options: Any) -> None:
        from jobs.supervisor import workers
        from portal.server import create_server, listen

        listener = listen(host, port)
        call_command("clearsessions")
        with suppress(KeyboardInterrupt):
            if demo:
                from portal.demo import prepare_demo

                print("Preparing the demo...", flush=True)
                prepare_demo()
            server = create_server(listener, host)
            with workers(Queue.values):
                print(self.welcome(listener), flush=True)
                server.run()

    def welcome(self, listener: socket.socket) -> str:
        address, port = listener.getsockname()[:2]
        own = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        url = f"http://[{own}]:{port}" if ":" in own else f"http://{own}:{port}"
        lines = [f"CrowdLens is at {url}/ (Ctrl-C stops it)"]
        if own != address:
            lines.append(
                f"Other machines can use http://{socket.gethostname()}:{port}/ or this one's IP address."
            )
        if needs_administrator():
            lines += [
                "Open this one-time link to make the first administrator:",
                f"  {url}{links.issue(None).path}",
            ]
        return "\n".join(lines)
