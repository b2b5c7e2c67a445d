import itertools
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from rest_framework.test import APIClient

from accounts.models import User
from jobs import claims
from jobs.attempts import perform
from jobs.models import Job
from tests.access import faults_in
from tests.product import PASSWORD, Portal, run_crowdlens
from vision.errors import BadInput

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_sessionstart():
    # Commands that tests start must get the product's settings, not the tests'.
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


def fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each test process has a home of its own already, and the commands that it starts look there."""


@pytest.fixture(autouse=True)
def media_root(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("media")
    return settings.MEDIA_ROOT


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("The research data is not in ../shared/data.")
    return SHARED_DATA


@pytest.fixture
def user_with(db):
    """Makes a new person with these roles, whose password is tests.product.PASSWORD."""
    numbers = itertools.count(1)

    def make(*roles, username=None):
        username = username or "-".join([*roles, str(next(numbers))])
        return User.objects.create_user(username, PASSWORD, roles=list(roles))

    return make


@pytest.fixture
def client_as(user_with):
    """Makes a client, for pages and the API, signed in as a new person (`client.user`) with these roles."""

    def make(*roles):
        client = APIClient()
        client.user = user_with(*roles)
        client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return make


@pytest.fixture
def check_access(client_as):
    """Checks a table (see tests/access.py), given the arguments of the URLs that take some."""

    def check(table, arguments=None):
        faults = list(faults_in(table, arguments or {}, client_as))
        assert not faults, "\n".join(faults)

    return check


@pytest.fixture
def run_jobs(db):
    """Runs every queued job in this process, also those that they queue, and returns them as they ended."""

    def run():
        jobs = []
        while job := claims.startable().first():
            assert claims.claim(job, among=claims.startable())
            with suppress(BadInput):
                perform(job)
            jobs.append(Job.objects.filter(pk=job.pk).first() or job)
        return jobs

    return run


@pytest.fixture
def crowdlens(tmp_path):
    """Runs the real command in a home of its own, and returns the finished process."""

    def run(*arguments, **options) -> subprocess.CompletedProcess:
        return run_crowdlens(run.home, *arguments, **options)

    run.home = tmp_path / "home"
    return run


@pytest.fixture(scope="session")
def portal(tmp_path_factory):
    """A real `crowdlens serve` with its workers. All tests share it, so each makes its own cameras."""
    with Portal(tmp_path_factory.mktemp("portal")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    # No test measures speed, so a busy machine must not fail one.
    expect.set_options(timeout=30_000)
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH.")
    # Names under .test lead here, so that a test can reach the portal as another computer would.
    flags = [
        "--disable-quic",
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    """A page that fails its test on a console error. A test that provokes one clears `page.errors`."""
    with browser.new_context(viewport={"width": 1366, "height": 850}, locale="en-GB") as context:
        page = context.new_page()
        page.errors = []
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        yield page
        assert page.errors == []
