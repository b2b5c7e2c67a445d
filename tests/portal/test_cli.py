import os
import stat
import subprocess
import sys

import pytest

from portal.cli import PRODUCT_COMMANDS
from tests.product import COMMAND, environment, run_crowdlens


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A world-readable home with an awkward name, which two commands set up at the same moment."""
    home = tmp_path_factory.mktemp("homes") / "Gare d'Été ?100%"
    home.mkdir(mode=0o755)
    code = "from django.conf import settings; print(settings.SECRET_KEY, User.objects.count())"
    command = [*COMMAND, "shell", "--verbosity", "0", "--command", code]
    both = [subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate(timeout=120)[0] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert first == second
    return home


def test_everything_in_a_new_home_is_private(home):
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()} == {0o600, 0o700}


def test_the_broker_lives_in_that_home_whatever_its_name(home):
    code = "from jobs import broker; broker.declare_queues()"
    assert run_crowdlens(home, "shell", "-c", code, env={"CELERY_BROKER_URL": "memory://"}).returncode == 0
    assert (home / "database" / "broker.sqlite3").stat().st_size


def test_help_lists_the_commands(home):
    listed = [
        line.split()[0] for line in run_crowdlens(home, "--help").stdout.splitlines() if line[:2] == "  "
    ]
    assert listed == list(PRODUCT_COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyze"], "Did you mean analyse?"),
        (["serve", "--port", "70000"], "0 to 65535"),
        (["serve", "--host", ""], "--host is empty"),
        (["worker", "--queues", "analysis,sorting"], "training, analysis, quick"),
        (["createsuperuser"], "first administrator"),
        (["reset_link", "two\nlines"], "Nobody signs in as"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(home, arguments, cause):
    done = run_crowdlens(home, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_a_home_that_cannot_be_used_is_named(crowdlens):
    crowdlens.home.touch()
    done = crowdlens("reset_link")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "CROWDLENS_HOME" in done.stderr


def test_a_damaged_database_is_named_and_left_alone(crowdlens):
    database = crowdlens.home / "database" / "crowdlens.sqlite3"
    database.parent.mkdir(parents=True)
    database.write_text("no database " * 100)
    done = crowdlens("reset_link")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert str(database) in done.stderr
    assert database.read_text() == "no database " * 100


def modules_after(home, code):
    script = f"import django, sys; django.setup(); {code}; print(*sys.modules)"
    env = environment(home, DJANGO_SETTINGS_MODULE="portal.settings")
    return set(subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split())


def test_starting_a_command_imports_nothing_heavy(home):
    loaded = modules_after(
        home, "import portal.cli, portal.database as d, jobs.submit; d.migrate_if_needed()"
    )
    heavy = {
        "celery",
        "rest_framework.views",
        "portal.urls",
        "numpy",
        "rich",
        "django.db.migrations.executor",
    }
    assert loaded & heavy == set()


def test_the_web_process_loads_no_network(home):
    code = "import portal.urls, jobs.registry as registry; registry.autodiscover_modules('handlers')"
    assert modules_after(home, code) & {"torch", "onnxruntime"} == set()


def test_telemetry_is_off():
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
