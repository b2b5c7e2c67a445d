"""What a fight model's score must do to raise an incident."""

from vision.fights.sighting import HOLD_S, THRESHOLDS
from vision.incidents.alarms import Rule
from vision.incidents.incident import LEVELS, Sign

RULE = Rule(
    [THRESHOLDS[level] for level in LEVELS], holds_s=[HOLD_S] * len(LEVELS), quiet_s=5, charted="fight"
)
SURE = 0.95


def sign(score: float, where: list[float], count: float) -> Sign:
    severity = "critical" if score >= SURE else "warning"
    signals: dict[str, float | None] = {"fight": None, "speed": None, "count": None}
    return Sign("fight", score, score, severity, {"peak": count}, signals, where=where)
