from dataclasses import dataclass, field
from typing import Any

LEVELS = ("low", "normal", "high")  # of sensitivity


@dataclass(frozen=True)
class Incident:
    """While it is open, `end` is its latest sign so far. It keeps its `raised` for life."""

    kind: str
    start: float
    raised: float
    end: float
    confidence: float
    people: float  # how many were in view just before
    closed: bool = False
    facts: dict[str, Any] = field(default_factory=dict)
