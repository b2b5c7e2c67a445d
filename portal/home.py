"""The home folder, which holds everything that one installation stores."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vision.errors import BadInput


def open_home() -> Path:
    """The home folder, made on first use. Its contents are private, even in a world-readable folder."""
    home = Path(os.environ.get("CROWDLENS_HOME") or _user_data_folder()).expanduser().resolve()
    try:
        for folder in (home, home / "database", home / "media", home / "tmp"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot use {home} as the home folder (CROWDLENS_HOME): {error.strerror}.") from error
    if not os.access(home / "database", os.W_OK):
        raise BadInput(f"Cannot use {home} as the home folder (CROWDLENS_HOME): it cannot be written to.")
    return home


def _user_data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("crowdlens")


@contextmanager
def locked(home: Path) -> Iterator[None]:
    """Keeps two processes that start together from setting up one home at the same time."""
    with (home / "database" / "setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    with locked(home):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
