from typing import Any

from django.apps import AppConfig
from django.core.cache import cache
from django.db.models.signals import post_delete

EXPIRE_EVERY_S = 600


def expire_when_due(**_: Any) -> None:
    from review.reports.exports import expire

    if cache.add("reports.expired", True, EXPIRE_EVERY_S):
        expire()


def export_deleted(instance: Any, **_: Any) -> None:
    from review.reports.exports import clear_away

    clear_away(instance)


class ReportsConfig(AppConfig):
    name = "review.reports"

    def ready(self) -> None:
        from jobs.sweep import swept

        post_delete.connect(export_deleted, "reports.Export")
        swept.connect(expire_when_due)
