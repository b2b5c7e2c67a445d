import pytest

from tests.inference.conftest import camera, run_until

__all__ = ["camera", "run_until"]


@pytest.fixture
def manager(client_as):
    return client_as("manager")
