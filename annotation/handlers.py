"""The jobs of the parts of this app, which register themselves as they are imported."""

import annotation.datasets.handlers  # noqa: F401
