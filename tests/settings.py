"""The product's settings, in a home folder that lasts as long as this process."""

import os
from tempfile import TemporaryDirectory

_home = TemporaryDirectory(prefix="crowdlens-tests-")
os.environ["CROWDLENS_HOME"] = _home.name
# Playwright keeps an event loop in the main thread, which Django would take for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
# Test processes run side by side, one to a core.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from portal.settings import *  # noqa: E402, F403
from portal.settings import DATABASES, HOST_NAMES  # noqa: E402

# A file, as in production, so that threads and worker processes share it.
DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
HOST_NAMES.append("testserver")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
