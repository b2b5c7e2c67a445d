"""Runs on a real worker, and by the real command, on the tests' database."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.conf import settings as django_settings

from jobs.models import Job
from tests.product import COMMAND, environment, is_gone, wait_for
from training.registry.models import Model
from training.runs.models import Run

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def shared_media(media_root, settings):
    settings.MEDIA_ROOT = settings.HOME / "media"


@contextmanager
def started(*arguments):
    root = str(Path(__file__).parents[3])
    env = environment(
        django_settings.HOME, DJANGO_SETTINGS_MODULE="tests.training.runs.settings", PYTHONPATH=root
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], env=env, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def command(*arguments):
    with started("train", *arguments) as process:
        return *process.communicate(timeout=120), process.returncode


def log_of(run):
    return "\n".join(Job.objects.get(pk=run.job_id).log.values_list("text", flat=True))


def at_the_gate(run, times=1):
    """Waits for the training to get there, and gives its process's id and niceness."""
    wait_for(lambda: log_of(run).count("At the gate") == times)
    return map(int, re.findall(r"process (\d+) at niceness (-?\d+)", log_of(run))[-1])


def test_a_worker_is_killed_in_mid_epoch_and_runs_are_cancelled(queue, ml, tmp_path):
    gate = tmp_path / "gate"
    with started("worker", "--queues", "training") as worker:
        worker.stdout.readline()
        run, waiting = queue({"gate": str(gate)}), queue()
        trainer, niceness = at_the_gate(run)
        assert niceness > os.nice(0)
        ml.post(f"/api/runs/{waiting.pk}/cancel/")

        os.kill(int(Job.objects.get(pk=run.job_id).worker.rpartition(":")[2]), signal.SIGKILL)
        successor, _ = at_the_gate(run, times=2)
        assert is_gone(trainer)
        assert "The worker died" in log_of(run)
        assert "From step 2," in log_of(run)

        assert ml.post(f"/api/runs/{run.pk}/cancel/").json()["job"]["state"] == "cancelled"
        wait_for(lambda: is_gone(successor), timeout_s=30)
        assert not Model.objects.filter(origin="trained").exists()

        gate.touch()
        ml.post(f"/api/runs/{run.pk}/resume/")
        wait_for(lambda: Job.objects.get(pk=run.job_id).state == "done")
    assert Model.objects.get(origin="trained").stored().load().facts["count"] == 3
    assert log_of(run).count("Froze") == 1
    assert Job.objects.get(pk=waiting.job_id).attempt == 0


def test_the_command_is_killed_and_then_resumed(dataset, tmp_path):
    gate, offset = tmp_path / "gate", tmp_path / "Über 2.JSON"
    offset.write_text("2")
    settings = [
        "--set",
        f"gate={gate}",
        "--set",
        f"offset={offset}",
        "--set",
        "Steps=1e1",
        "--test-share",
        "20%",
    ]
    with started("train", "Steady", "--dataset", " GATE ", *settings, "--no-compare") as first:
        trainer, _ = at_the_gate(run := wait_for(Run.objects.first))
        first.kill()
    wait_for(lambda: is_gone(trainer))
    offset.unlink()
    gate.touch()

    out, errors, status = command("--resume", run.pk, "--json")
    result = json.loads(out)
    assert (errors, status, result["model"], result["counts"]["test"]) == ("", 0, "steady-1", 2)
    assert (result["parameters"]["steps"], result["parameters"]["offset"]) == (10, "Über 2.JSON")
    assert result["scores"]["bias"] == pytest.approx(2)
    assert "From step 2," in log_of(run)


def test_the_command_outlives_a_training_that_the_system_kills(dataset):
    out, errors, status = command("steady", "--dataset", "Gate", "--set", "fault=killed")
    assert (out, status, errors.count("\n")) == ("", 2, 1)
    assert "perhaps for want of memory. Start a run with a smaller batch" in errors
