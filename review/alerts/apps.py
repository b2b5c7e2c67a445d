from typing import Any

from django.apps import AppConfig


def dispatch(**_: Any) -> None:
    from review.alerts import sending

    sending.dispatch()


class AlertsConfig(AppConfig):
    name = "review.alerts"

    def ready(self) -> None:
        from jobs.sweep import swept

        swept.connect(dispatch)
