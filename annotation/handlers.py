"""The jobs of the parts of this app, which register themselves as they are imported."""

import annotation.datasets.handlers
import annotation.transfer.handlers  # noqa: F401
