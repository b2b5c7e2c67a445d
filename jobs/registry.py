"""Handlers by name. Each app registers its own in handlers.py, which the web process imports too."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.module_loading import autodiscover_modules

from jobs.models import Queue
from jobs.running import Running

__all__ = ["Queue", "Running", "handler", "handler_named"]

Work = Callable[[Running], None]


@dataclass(frozen=True)
class Handler:
    work: Work
    queue: Queue


_handlers: dict[str, Handler] = {}


def handler(name: str, *, queue: Queue) -> Callable[[Work], Work]:
    def register(work: Work) -> Work:
        _handlers[name] = Handler(work, queue)
        return work

    return register


def handler_named(name: str) -> Handler:
    if name not in _handlers:
        autodiscover_modules("handlers")
    return _handlers[name]
