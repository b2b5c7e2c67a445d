from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts import links, people
from accounts.models import User
from vision.errors import BadInput


class Command(BaseCommand):
    help = "Prints a link that sets a password and lifts a lock-out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="a sign-in name (default: the only administrator)")
        parser.add_argument(
            "--url", default="http://127.0.0.1:8000", help="where the portal is (default: %(default)s)"
        )

    def handle(self, *_args: Any, name: str | None, url: str, **_options: Any) -> None:
        administrators = list(people.administrators())
        choices = ", ".join(person.username for person in administrators) or "none yet"
        if name is None and len(administrators) > 1:
            raise BadInput(f"Give a sign-in name. Administrators: {choices}.")
        person = next(iter(administrators), None)
        if name is not None:
            person = User.objects.filter(username=User.normalize_username(name)).first()
            if person is None:
                raise BadInput(f"Nobody signs in as {name!r}. Administrators: {choices}.")
        self.stdout.write(url.rstrip("/") + links.issue(person).path)
