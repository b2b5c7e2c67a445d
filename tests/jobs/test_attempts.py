from datetime import timedelta

import pytest
from django.utils import timezone

from jobs import claims, running
from jobs.models import Job, LogLine
from jobs.registry import Queue, handler
from jobs.running import Running, Superseded
from jobs.submit import enqueue, run_now
from jobs.sweep import requeue_silent
from tests.jobs.reading import ALL_RESULTS, logged
from vision.errors import BadInput

pytestmark = pytest.mark.django_db


def started(name="steps", **options):
    job = enqueue(name, {}, title=name, **options)
    assert claims.claim(job, among=claims.startable())
    return job


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(hours=1))


def test_only_one_of_two_claims_wins():
    job = enqueue("steps", {}, title="Steps")
    rival = Job.objects.get()
    assert [claims.claim(each, among=claims.startable()) for each in (job, rival)] == [True, False]


def test_an_orphan_cannot_write_beside_its_successor():
    orphan = started()
    fall_silent(orphan)
    requeue_silent()
    assert claims.claim(Job.objects.get(), among=claims.startable())

    with pytest.raises(Superseded), Running(orphan).commit(checkpoint=9):
        LogLine.objects.create(job=orphan, text="result 9")
    with pytest.raises(Superseded):
        Running(orphan).progress(0.5)
    assert not any([claims.beat(orphan), claims.finish(orphan), claims.fail(orphan, "Late.")])
    assert Job.objects.values_list("state", "attempt", "checkpoint").get() == ("running", 2, None)
    assert logged(orphan, "result") == []


def test_the_sweep_leaves_a_live_job_alone():
    started()
    requeue_silent()
    assert Job.objects.get().state == "running"


def test_a_job_that_gets_further_each_time_is_not_given_up():
    job = started()
    for step in range(2 * claims.MAX_LOSSES):
        with Running(job).commit(checkpoint=step):
            pass
        claims.lose(job, "The worker died.")
        assert claims.claim(job, among=claims.startable())


def test_an_error_undoes_its_commit_and_is_logged(run_jobs):
    enqueue("break", {}, title="Break")
    with pytest.raises(ZeroDivisionError):
        run_jobs()
    job = Job.objects.get()
    assert (job.state, job.checkpoint, logged(job, "result")) == ("failed", None, [])
    assert "ZeroDivisionError" in job.message
    assert "in the handler" in job.log.first().text


def test_the_same_waiting_work_is_queued_once():
    first, again = (enqueue("steps", {"recording": 1}, title="Steps", key="camera:1") for _ in range(2))
    other = enqueue("steps", {"recording": 2}, title="Steps", key="camera:1")
    assert first == again != other
    assert list(claims.startable()) == [first]


def test_work_that_has_begun_is_queued_again():
    begun = started(key="camera:1")
    claims.hand_back(begun)
    assert enqueue("steps", {}, title="Steps", key="camera:1") != begun


def test_the_database_itself_refuses_two_running_jobs_with_one_key():
    started(key="camera:1")
    assert not claims.claim(enqueue("steps", {}, title="Steps", key="camera:1"), among=Job.objects.all())


def test_time_left_follows_the_pace_of_this_attempt(monkeypatch):
    job = Running(started())
    for now_s, share in [(100, 0.5), (160, 0.6)]:
        monkeypatch.setattr(running, "monotonic", lambda now_s=now_s: now_s)
        job.progress(share)
    assert Job.objects.get().seconds_left == pytest.approx(240, abs=30)


@pytest.mark.parametrize(("share", "stored"), [(float("nan"), 0), (-1, 0), (7, 1)])
def test_progress_stays_a_share(share, stored):
    Running(started()).progress(share)
    assert Job.objects.get().progress == stored


def test_run_now_returns_the_finished_job():
    job = run_now("steps", {}, title="Steps")
    assert (job.state, logged(job, "result")) == ("done", ALL_RESULTS)


def test_run_now_records_a_refusal_and_raises_it():
    with pytest.raises(BadInput, match="not a video"):
        run_now("refuse", {}, title="Refuse")
    assert Job.objects.values_list("state", "message").get() == ("failed", "notes.txt is not a video.")


def test_run_now_is_not_held_up_by_a_dead_job_with_its_key():
    dead = started(key="camera:1")
    fall_silent(dead)
    assert run_now("steps", {}, title="Steps", key="camera:1").state == "done"
    assert Job.objects.count() == 2


def test_ctrl_c_cancels_a_job_that_is_run_now():
    @handler("interrupted", queue=Queue.QUICK)
    def interrupted(job):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_now("interrupted", {}, title="Interrupted")
    assert Job.objects.get().state == "cancelled"
