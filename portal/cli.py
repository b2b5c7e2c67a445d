"""The `crowdlens` command, which is also manage.py."""

import gc
import os
import signal
import sys
from difflib import get_close_matches
from typing import NoReturn

import django
from django.core.management import CommandError, get_commands, load_command_class

from portal import __version__
from vision.errors import BadInput

PRODUCT_COMMANDS = (
    *("serve", "analyse", "count", "import_labels", "export_labels"),
    *("train", "evaluate", "import_model", "fetch_models", "worker", "reset_link"),
)
WITHOUT_DATABASE = {"fetch_models", "check", "makemigrations", "migrate", "showmigrations", "spectacular"}
DJANGO_OPTIONS = {
    "--force-color",
    "--no-color",
    "--pythonpath",
    "--settings",
    "--traceback",
    "--verbosity",
    "--version",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    # Both stop a command cleanly, also one that a script started in the background with SIGINT ignored.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        dispatch(*sys.argv[1:])
    except (BadInput, CommandError) as error:
        refuse(str(error).removeprefix("Error: "))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)


def refuse(cause: str) -> NoReturn:
    print("crowdlens:", *cause.splitlines(), file=sys.stderr)
    sys.exit(2)


def dispatch(name: str = "--help", *arguments: str) -> None:
    if name == "--version":
        print(f"crowdlens {__version__}")
        return
    # What start-up makes lives for good, so searching it for garbage, now or at exit, is wasted time.
    gc.disable()
    django.setup()
    gc.freeze()
    # A crowd's labels are thousands of small objects, which the default of 700 would search over and over.
    gc.set_threshold(12_000)
    gc.enable()
    if name not in ("help", "--help", "-h"):
        run(name, *arguments)
    elif arguments:
        run(arguments[0], "--help")
    else:
        print(overview())


def run(name: str, *arguments: str) -> None:
    from portal.database import migrate_if_needed

    commands = get_commands()
    if name not in commands:
        guesses = get_close_matches(name, PRODUCT_COMMANDS, n=1)
        advice = f"Did you mean {guesses[0]}?" if guesses else "See crowdlens --help."
        raise BadInput(f"There is no command {name!r}. {advice}")
    command = load_command_class(commands[name], name)
    if name in PRODUCT_COMMANDS:
        # System checks import every URL and view, which takes longer than some commands do.
        command.requires_system_checks = []
        command.suppressed_base_arguments = DJANGO_OPTIONS
    options = vars(command.create_parser("crowdlens", name).parse_args(arguments))
    if name not in WITHOUT_DATABASE:
        migrate_if_needed()
    command.execute(*options.pop("args", ()), **options)


def overview() -> str:
    from django.conf import settings

    commands = get_commands()
    rows = [
        f"  {name:<15}{load_command_class(commands[name], name).help.splitlines()[0]}"
        for name in PRODUCT_COMMANDS
    ]
    return "\n".join(
        [
            "usage: crowdlens COMMAND [OPTIONS]",
            "",
            "Crowd counts, flows and incidents from ordinary CCTV.",
            "",
            "commands:",
            *rows,
            "",
            "`crowdlens COMMAND --help` gives a command's options. Django's own commands work too.",
            f"Data is kept in {settings.HOME} (set CROWDLENS_HOME to use another folder).",
        ]
    )
