from importlib import import_module

import pytest


@pytest.fixture(autouse=True)
def sample_handlers():
    import_module("tests.jobs.sample.handlers")
