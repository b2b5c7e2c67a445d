"""Real workers, on the tests' database and broker."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

import psutil
import pytest
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from jobs import broker, claims
from jobs.models import Job
from jobs.submit import enqueue
from tests.jobs.reading import ALL_RESULTS, logged, reaches
from tests.product import COMMAND, environment, is_gone, wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def running_worker(*queues):
    root = str(Path(__file__).parents[2])
    env = environment(settings.HOME, DJANGO_SETTINGS_MODULE="tests.jobs.settings", PYTHONPATH=root)
    command = [*COMMAND, "worker", *(["--queues", *queues] if queues else [])]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.greeting = process.stdout.readline()
            yield process
        finally:
            process.terminate()


def submit(name="steps", key="", **args):
    return enqueue(name, args, title=name, key=key)


def message_count():
    with closing(sqlite3.connect(settings.HOME / "database" / "broker.sqlite3", timeout=30)) as database:
        return database.execute("SELECT count(*) FROM kombu_message").fetchone()[0]


def worker_pid(job):
    return int(job.worker.rpartition(":")[2])


@pytest.fixture
def gate(tmp_path):
    yield tmp_path / "gate"
    (tmp_path / "gate").touch()


@pytest.fixture(scope="class")
def worker(django_db_setup):
    with running_worker() as process:
        yield process


@pytest.mark.usefixtures("worker")
class TestWithWorkersRunning:
    def test_a_message_delivered_twice_gives_one_run_and_is_then_forgotten(self):
        job = submit()
        broker.wake(job.queue)
        reaches(job, state="done")
        wait_for(lambda: message_count() == 0)
        assert (job.attempt, job.progress, logged(job, "result")) == (1, 1, ALL_RESULTS)

    def test_a_slow_transaction_runs_and_a_rolled_back_one_is_never_sent(self):
        wait_for(lambda: message_count() == 0)
        with transaction.atomic():
            submit("quick_steps")
            assert message_count() == 0
            transaction.set_rollback(True)
        with transaction.atomic():
            slow = submit("quick_steps")
            time.sleep(0.5)
            assert message_count() == 0
        reaches(slow, state="done")
        assert Job.objects.count() == 1

    def test_cancelling_a_queued_and_a_running_job(self, gate):
        running = reaches(submit(gate=str(gate), with_child=True), checkpoint=2)
        queued = submit()
        assert claims.cancel(queued)
        assert claims.cancel(running)
        wait_for(lambda: all(map(is_gone, logged(running, "pid") + logged(running, "child"))))

        gate.touch()
        assert claims.retry(running)
        assert logged(reaches(running, state="done"), "result") == ALL_RESULTS
        assert reaches(queued, state="cancelled").attempt == 0

    def test_a_killed_worker_is_replaced_and_its_job_resumes(self, gate):
        job = reaches(submit(gate=str(gate), with_child=True), checkpoint=2)
        orphans = logged(job, "pid") + logged(job, "child")
        os.kill(worker_pid(job), signal.SIGKILL)
        wait_for(lambda: all(map(is_gone, orphans)))
        gate.touch()
        reaches(job, state="done")
        assert (job.attempt, logged(job, "result")) == (2, ALL_RESULTS)
        assert job.log.filter(text__startswith="The worker died").exists()

    def test_a_job_that_keeps_crashing_is_given_up(self):
        job = reaches(submit("crash"), state="failed")
        assert job.attempt == claims.MAX_LOSSES
        assert "exit status 7" in job.message

    def test_no_queue_holds_up_another_but_a_key_does(self, gate):
        held = reaches(submit("training_steps", key="camera:1", gate=str(gate)), checkpoint=2)
        behind = submit("quick_steps", key="camera:1")
        reaches(submit("quick_steps"), state="done")
        beat = reaches(held, state="running").heartbeat_at
        reaches(held, heartbeat_at__gt=beat)
        assert Job.objects.get(pk=behind.pk).state == "queued"
        gate.touch()
        assert reaches(behind, state="done").started_at > reaches(held, state="done").finished_at

    def test_short_jobs_share_a_process_and_others_get_a_fresh_one(self):
        jobs = [submit(name) for name in ("quick_steps", "refuse", "quick_steps", "steps", "steps")]
        assert reaches(jobs.pop(1), state="failed").message == "notes.txt is not a video."
        pids = [logged(reaches(job, state="done"), "pid") for job in jobs]
        assert pids[0] == pids[1]
        assert pids[2] != pids[3]

    def test_the_sweep_finds_a_lost_message_and_a_silent_job(self):
        long_ago = timezone.now() - timedelta(hours=1)
        unsent = Job.objects.create(name="quick_steps", queue="quick", sent_at=long_ago)
        assert logged(reaches(unsent, state="done"), "result") == ALL_RESULTS
        silent = Job.objects.create(
            name="quick_steps", queue="quick", state="running", attempt=1, checkpoint=3, heartbeat_at=long_ago
        )
        assert logged(reaches(silent, state="done"), "result") == [3]

    def test_it_speaks_of_the_gpu_without_loading_torch(self, worker):
        assert "GPU" in worker.greeting
        for process in [psutil.Process(worker.pid), *psutil.Process(worker.pid).children()]:
            assert not [area.path for area in process.memory_maps() if "libtorch" in area.path]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_leaves_no_process_and_requeues_the_job(gate, stop):
    job = submit(gate=str(gate), with_child=True)
    with running_worker("Analysis") as worker:
        reaches(job, checkpoint=2)
        family = [process.pid for process in psutil.Process(worker.pid).children(recursive=True)]
        assert len(family) == 3
        worker.send_signal(stop)
        assert worker.wait(60) == (0 if stop == signal.SIGINT else -stop)
        wait_for(lambda: all(map(is_gone, family)))
    job.refresh_from_db()
    assert (job.state, job.checkpoint, job.losses) == ("queued", 2, 0)


READ_THEN_WRITE = """
import django
django.setup()
from django.db import transaction
from jobs.models import Job
print(flush=True)
input()
for _ in range(50):
    with transaction.atomic():
        job = Job.objects.get()
        job.attempt += 1
        job.save()
"""


def test_four_processes_read_then_write_with_no_lock_error():
    job = Job.objects.create(state="done")
    env = environment(settings.HOME, DJANGO_SETTINGS_MODULE="portal.settings")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", READ_THEN_WRITE], env=env, **pipes) for _ in range(4)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=120)
    assert [writer.returncode for writer in writers] == [0] * 4
    job.refresh_from_db()
    assert job.attempt == 200
