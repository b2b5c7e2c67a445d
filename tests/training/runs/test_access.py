import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

ONE_RUN = {
    "runs:detail": {"GET": "ml"},
    "runs:cancel": {"POST": "ml"},
    "runs:resume": {"POST": "ml"},
    "runs:delete": {"POST": "ml"},
    "runs:api_run": {"GET": "ml", "DELETE": "ml"},
    "runs:api_curves": {"GET": "ml"},
    "runs:api_cancel": {"POST": "ml"},
    "runs:api_resume": {"POST": "ml"},
    "runs:api_clone": {"POST": "ml"},
}
TABLE = {
    "runs:list": {"GET": "ml"},
    "runs:new": {"GET": "ml", "POST": "ml"},
    "runs:check": {"POST": "ml"},
    "runs:api_kinds": {"GET": "ml"},
    "runs:api_runs": {"GET": "ml", "POST": "ml"},
    "runs:api_check": {"POST": "ml"},
    **ONE_RUN,
}


def test_access(check_access, train):
    run = train()
    check_access(TABLE, {name: {"pk": run.pk} for name in ONE_RUN})


@pytest.mark.parametrize("url", ["/runs/", "/api/runs/"])
def test_more_runs_take_no_more_queries(ml, train, django_assert_num_queries, url):
    train()
    with CaptureQueriesContext(connection) as one:
        ml.get(url)
    train(), train({"fault": "nan"})
    with django_assert_num_queries(len(one)):
        assert "steady-2" in ml.get(url).text
