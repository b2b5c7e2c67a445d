"""Clearing away old exports, uploads that were never imported, and what a killed import left."""

from typing import Any

from django.core.cache import cache
from django.db import transaction
from django.utils import timezone

from annotation.transfer.models import Export, Import
from footage.expiry import KEPT_FOR
from footage.files import remove_on_commit
from jobs.models import Job

EVERY_S = 30


def expire_when_due(**_: Any) -> None:
    if cache.add("transfer.expired", True, EVERY_S):
        expire()


def expire() -> None:
    from annotation.transfer.staging import discard_abandoned

    discard_abandoned()
    for rows in (Export.objects.all(), Import.objects.filter(report__isnull=True)):
        old = rows.filter(created_at__lt=timezone.now() - KEPT_FOR).exclude(job__in=Job.objects.unfinished())
        if old.exists():
            old.delete()


def export_deleted(instance: Export, **_: Any) -> None:
    remove_on_commit(instance.file)


def import_deleted(instance: Import, **_: Any) -> None:
    part = instance.part  # Django clears the key, which is in the path, before the commit.
    transaction.on_commit(lambda: part.unlink(missing_ok=True), robust=True)
