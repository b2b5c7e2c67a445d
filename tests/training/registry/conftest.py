import pytest

from footage.cameras import camera_named


@pytest.fixture
def ml(client_as):
    return client_as("ml")


@pytest.fixture
def gate(db):
    return camera_named("Gate")
