import pytest

from accounts.models import AuditEntry
from jobs.models import Job, LogLine
from jobs.submit import enqueue


@pytest.fixture
def manager(client_as):
    return client_as("manager")


@pytest.mark.parametrize("prefix", ["", "/api"])
def test_cancel_then_retry(manager, run_jobs, prefix):
    job = enqueue("steps", {}, title="Steps")
    manager.post(f"{prefix}/jobs/{job.pk}/cancel/")
    assert run_jobs() == []
    manager.post(f"{prefix}/jobs/{job.pk}/retry/")
    assert [job.state for job in run_jobs()] == ["done"]
    assert list(AuditEntry.objects.values_list("action", flat=True)[:2]) == ["retried job", "cancelled job"]


@pytest.mark.parametrize(("action", "cause"), [("cancel", "already ended"), ("retry", "Only a failed")])
def test_a_finished_job_stays_finished(manager, action, cause):
    job = Job.objects.create(title="Steps", state="done")
    refusal = manager.post(f"/api/jobs/{job.pk}/{action}/")
    assert refusal.status_code == 400
    assert cause in refusal.json()["detail"]
    assert cause in manager.post(f"/jobs/{job.pk}/{action}/", follow=True).text
    assert Job.objects.get().state == "done"


def test_lists_filter_by_state(manager):
    failed = Job.objects.create(title="Broken one", state="failed")
    Job.objects.create(title="Good one", state="done")
    page = manager.get("/jobs/?state=failed").text
    assert "Broken one" in page
    assert "Good one" not in page
    assert [job["id"] for job in manager.get("/api/jobs/?state=failed").json()["results"]] == [failed.pk]
    assert manager.get("/api/jobs/?state=asleep").status_code == 400


def test_titles_and_logs_stay_text(manager):
    job = Job.objects.create(title="<b>gate</b>", message="<b>why</b>", state="failed", url="/gone/")
    LogLine.objects.create(job=job, text="<b>line</b>")
    page = manager.get(f"/jobs/{job.pk}/").text
    assert "&lt;b&gt;line" in page
    assert "<b>" not in page + manager.get("/jobs/").text
    assert manager.get(f"/api/jobs/{job.pk}/log/").json()["results"][0]["text"] == "<b>line</b>"


@pytest.mark.parametrize(("url", "queries"), [("/jobs/", 5), ("/api/jobs/", 4), ("/jobs/{}/", 4)])
def test_query_counts_are_fixed(manager, user_with, django_assert_num_queries, url, queries):
    jobs = [Job.objects.create(title="Steps", state="running", created_by=user_with("ml")) for _ in range(5)]
    with django_assert_num_queries(queries):
        assert manager.get(url.format(jobs[0].pk)).status_code == 200
