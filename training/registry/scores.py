"""Writing and ordering the scores of a stored report."""

from typing import Any

Score = dict[str, Any]


def written(score: Score) -> str:
    value, unit = score["value"], score["unit"]
    if unit == "%":
        return f"{value:.1%}"
    decimals = 0 if float(value).is_integer() and abs(value) > 1 else 3 if abs(value) <= 1 else 2
    return f"{value:,.{min(decimals, 1) if abs(value) >= 100 else decimals}f} {unit}".strip()


def is_worse(score: Score, other: Score) -> bool:
    sign = {"lower": 1, "higher": -1, "neither": 0}[score["better"]]
    return bool(sign * (score["value"] - other["value"]) > 0)
