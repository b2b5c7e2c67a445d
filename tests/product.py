"""Runs the product in processes of its own, as its users do."""

import itertools
import os
import re
import subprocess
import sys
import time

import psutil

PASSWORD = "seven quiet platforms"
COMMAND = [sys.executable, "-m", "portal"]


def environment(home, **variables):
    return {**os.environ, "CROWDLENS_HOME": str(home), **variables}


def run_crowdlens(home, *arguments, env=None, **options):
    command = [*COMMAND, *map(str, arguments)]
    env = environment(home, **(env or {}))
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300, **options)


def wait_for(condition, timeout_s=90):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return value


class Portal:
    """`crowdlens serve` on a free loopback port, as a context manager."""

    def __init__(self, folder, *arguments, command=COMMAND, **variables):
        self.home = folder / "home"
        self._log = folder / "serve.log"
        self._numbers = itertools.count(1)
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", "0", *arguments],
                env=environment(self.home, **{"CROWDLENS_HOST_NAMES": "office.test", **variables}),
                cwd=folder,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        try:
            self.url = wait_for(self._address, timeout_s=180)
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_error):
        self.process.terminate()
        self.process.wait(60)

    def _address(self):
        assert self.process.poll() is None, self.output
        found = re.search(r"CrowdLens is at (http://\S+?)/?\s", self.output)
        return found and found[1]

    @property
    def output(self):
        return self._log.read_text()

    def run(self, *arguments):
        return run_crowdlens(self.home, *arguments)

    def shell(self, code):
        """Runs Python in the portal's home, with every model imported, and returns what it printed."""
        done = self.run("shell", "--verbosity", "0", "--command", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def add_user(self, *roles):
        """Returns the sign-in name of a new person with these roles, whose password is PASSWORD."""
        username = "-".join([*roles, str(next(self._numbers))])
        self.shell(f"User.objects.create_user({username!r}, {PASSWORD!r}, roles={list(map(str, roles))})")
        return username

    def sign_in(self, page, *roles):
        """Signs the browser in as a new person with these roles, and leaves it on the home page."""
        username = self.add_user(*roles)
        page.goto(f"{self.url}/sign-in/")
        page.get_by_label("Sign-in name").fill(username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{self.url}/")
        return username


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
