"""The settings of tests/jobs, with the sample kind, for real workers and commands."""

from operator import setitem

from tests.jobs.settings import *  # noqa: F403
from tests.training.runs.sample import install

install(setitem)
