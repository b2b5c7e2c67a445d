"""The product's settings for a real worker, with the sample handlers and less patience."""

from datetime import timedelta

from portal.settings import *  # noqa: F403
from portal.settings import INSTALLED_APPS

INSTALLED_APPS.append("tests.jobs.sample")
JOB_HEARTBEAT = timedelta(seconds=0.2)
# So long that the sweep cannot cover for a message that should have been sent.
JOB_RESEND_AFTER = timedelta(minutes=10)
JOB_SWEEP_EVERY = timedelta(seconds=0.2)
