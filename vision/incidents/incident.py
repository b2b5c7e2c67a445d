from dataclasses import dataclass, field, replace
from typing import Any

LEVELS = ("low", "normal", "high")  # of sensitivity
SEVERITIES = ("notice", "warning", "critical")


@dataclass(frozen=True)
class Sign:
    """What one sample says for one kind of incident."""

    kind: str
    strength: float  # held against its rule's thresholds
    confidence: float
    severity: str
    facts: dict[str, Any] = field(default_factory=dict)
    signals: dict[str, float | None] = field(default_factory=dict)  # the series behind it, with their limits
    variant: str = ""
    zone: int | None = None
    where: list[float] | None = None  # xyxy, in shares of the frame
    since: float | None = None  # when it began, if it could not be told at once


@dataclass(frozen=True)
class Incident:
    """`end` is its latest sign so far. It keeps its `raised` for life."""

    level: str
    start: float
    raised: float
    end: float
    confidence: float
    severity: str
    sign: Sign  # the one that describes it

    def earlier_by(self, seconds: float) -> "Incident":
        return replace(self, start=self.start - seconds, raised=self.raised - seconds, end=self.end - seconds)
