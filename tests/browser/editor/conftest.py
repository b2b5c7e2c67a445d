import json
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.browser.editor.desk import Desk

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="package")
def worlds(portal, request):
    """One for each test, all made by one command, since starting a command costs more than a test."""
    count = sum("world" in item.fixturenames for item in request.session.items)
    seeding = f"from tests.browser.editor.seed import seed; seed({count})"
    made = json.loads(portal.shell(f"import sys; sys.path.append({str(ROOT)!r}); {seeding}"))
    yield iter(made)
    portal.shell(f"Dataset.objects.filter(pk__in={[world['dataset'] for world in made]}).update(paused=True)")


@pytest.fixture
def world(worlds):
    return next(worlds)


@pytest.fixture
def desk(portal, page, world):
    return Desk(page, portal.url, world, "annotator")


@pytest.fixture
def desk_of(portal, browser, world):
    """Seats the "annotator", "colleague" or "lead" at a browser of their own."""
    errors = []
    with ExitStack() as contexts:

        def seat(who, **options):
            options = {"viewport": {"width": 1366, "height": 850}, **options}
            page = contexts.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", lambda error: errors.append(str(error)))
            return Desk(page, portal.url, world, who)

        yield seat
    assert errors == []
