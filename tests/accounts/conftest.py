import pytest
from django.test import Client

from tests.product import PASSWORD


@pytest.fixture
def admin(client_as):
    return client_as("admin")


@pytest.fixture
def sign_in(db):
    """Tries the sign-in page in a new browser, and returns the reply."""

    def attempt(username, password=PASSWORD, address="127.0.0.1", **more):
        return Client(REMOTE_ADDR=address).post(
            "/sign-in/", {"username": username, "password": password, **more}
        )

    return attempt
