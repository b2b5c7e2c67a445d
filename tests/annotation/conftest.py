from datetime import timedelta

import pytest
from django.utils import timezone

from tests.annotation.labelling import make_dataset


@pytest.fixture
def three_frames(db):
    return make_dataset()


@pytest.fixture
def annotator(client_as):
    return client_as("annotator")


@pytest.fixture
def colleague(client_as):
    return client_as("annotator")


@pytest.fixture
def lead(client_as):
    return client_as("lead")


@pytest.fixture
def time_passes(monkeypatch):
    def move(**span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return move
