"""Child processes that end when their parent does, however it dies.

Each has one end of a socket pair for its standard input. The kernel closes the other with the parent.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any


class Child:
    """`python -m module`, in a process group of its own, which also keeps Ctrl-C for the parent to handle."""

    def __init__(self, module: str, *arguments: str, stdout: int | None = None) -> None:
        self._killed = False
        self.line, theirs = Pipe()
        with theirs:
            # -P keeps a folder named like one of our packages, in the working directory, from being imported.
            command = [sys.executable, "-P", "-m", module, *arguments]
            self.process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=stdout, start_new_session=True
            )

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def kill(self) -> None:
        """Ends the child and whatever it has started. Only once, as its number may then go to another."""
        if self._killed:
            return
        self._killed = True
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.line.close()


def follow_parent(on_gone: Callable[[], None], on_message: Callable[[Any], None] | None = None) -> Connection:
    """Called by a child. `on_gone` runs, in a thread, when the parent hangs up or dies."""
    line: Connection = Connection(os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                message = line.recv()
                if on_message:
                    on_message(message)
        on_gone()

    threading.Thread(target=listen, daemon=True).start()
    return line
