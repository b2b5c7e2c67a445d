import pytest

from tests.training.runs import sample
from tests.training.snapshots.making import add, series
from training.runs.launching import launch
from training.runs.orders import Order


@pytest.fixture(autouse=True)
def sample_kind(monkeypatch):
    sample.install(monkeypatch.setitem)


@pytest.fixture
def ml(client_as):
    return client_as("ml")


@pytest.fixture
def dataset(db):
    return add("Gate", series("a", 10))


@pytest.fixture
def queue(dataset):
    def start(values=None, **options):
        return launch(Order("steady", [dataset], values=values or {}, **{"compare": False, **options}), None)

    return start


@pytest.fixture
def train(queue, run_jobs):
    def finish(values=None, **options):
        run = queue(values, **options)
        run_jobs()
        return type(run).objects.get(pk=run.pk)

    return finish
