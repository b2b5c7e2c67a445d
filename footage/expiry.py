"""Clearing away abandoned uploads, and whatever a killed process left half written."""

import shutil
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.cache import cache
from django.utils import timezone

from footage.files import incoming
from footage.models import Upload

KEPT_FOR = timedelta(hours=24)
EVERY_S = 600


def expire_when_due(**_: Any) -> None:
    if cache.add("footage.expired", True, EVERY_S):
        expire()


def expire() -> None:
    cutoff = timezone.now() - KEPT_FOR
    Upload.objects.filter(touched_at__lt=cutoff).delete()
    for path in incoming().iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < cutoff.timestamp():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
