import pytest
from django.urls import reverse

from jobs.models import Job

TABLE = {
    "jobs:list": {"GET": "everyone"},
    "jobs:detail": {"GET": "everyone"},
    "jobs:cancel": {"POST": "everyone"},
    "jobs:retry": {"POST": "everyone"},
    "jobs:api_jobs": {"GET": "everyone"},
    "jobs:api_job": {"GET": "everyone"},
    "jobs:api_log": {"GET": "everyone"},
    "jobs:api_cancel": {"POST": "everyone"},
    "jobs:api_retry": {"POST": "everyone"},
}
ABOUT_ONE_JOB = [name for name in TABLE if name not in ("jobs:list", "jobs:api_jobs")]


def test_access(check_access):
    job = Job.objects.create(title="Analyse gate.mp4", queue="analysis")
    check_access(TABLE, {name: {"pk": job.pk} for name in ABOUT_ONE_JOB})


@pytest.mark.parametrize("role", ["annotator", "lead"])
def test_those_who_label_see_only_their_own_jobs(client_as, role):
    client = client_as(role)
    own = Job.objects.create(title="Own job", queue="quick", created_by=client.user)
    other = Job.objects.create(title="Another job", queue="quick")
    assert [job["id"] for job in client.get("/api/jobs/").json()["results"]] == [own.pk]
    for url in ("/", "/jobs/"):
        assert "Another job" not in client.get(url).text
    for name in ABOUT_ONE_JOB:
        [method] = TABLE[name]
        assert client.generic(method, reverse(name, args=[other.pk])).status_code == 404
        assert client.generic(method, reverse(name, args=[own.pk])).status_code in (200, 302)
