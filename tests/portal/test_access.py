from importlib import import_module
from pathlib import Path

import pytest
from django.http import HttpResponse
from django.urls import include, path
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.roles import EVERYONE
from tests.access import faults_in, url_names

TABLE = {
    "home": {"GET": "everyone"},
    "api_page": {"GET": "everyone"},
    "api_schema": {"GET": "everyone"},
}


def test_access(check_access):
    check_access(TABLE)


def test_every_url_is_in_a_table_that_is_tested():
    root = Path(__file__).parents[2]
    files = (file.relative_to(root).with_suffix("") for file in root.glob("tests/**/test_access.py"))
    modules = [import_module(".".join(file.parts)) for file in files]
    in_tables = {name for module in modules if hasattr(module, "test_access") for name in module.TABLE}
    assert set(url_names()) - in_tables == set()


def test_a_table_that_is_wrong_is_noticed(client_as):
    too_open = faults_in({"accounts:audit": {"GET": "admin manager"}}, {}, client_as)
    too_closed = faults_in({"accounts:api_me": {"GET": "admin manager ml lead"}}, {}, client_as)
    assert list(too_open) == ["GET accounts:audit as manager: 403, but allowed=True"]
    assert list(too_closed) == ["GET accounts:api_me as annotator: 200, but allowed=False"]


class Undeclared(APIView):
    def get(self, request):
        return Response()


urlpatterns = [
    path("undeclared/", lambda request: HttpResponse()),
    path("api/undeclared/", Undeclared.as_view()),
    path("", include("portal.urls")),
]


@pytest.mark.urls(__name__)
@pytest.mark.parametrize("url", ["/undeclared/", "/api/undeclared/"])
def test_a_view_that_declares_no_roles_is_refused(client_as, url):
    assert client_as(*EVERYONE).get(url).status_code == 403
