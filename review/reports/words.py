"""Figures in words, alike for pages, PDFs and bulletins."""

from collections.abc import Sequence

from review.reports.figures import Flow, Level

NO_VALUE = "\N{EN DASH}"


def length(seconds: float | None) -> str:
    if seconds is None:
        return NO_VALUE
    hours, minutes = divmod(round(seconds / 60), 60)
    if round(seconds) < 60:
        return f"{round(seconds)} s"
    return " ".join(f"{amount} {unit}" for amount, unit in ((hours, "h"), (minutes, "min")) if amount)


def number(value: float | None, decimals: int = 0) -> str:
    return NO_VALUE if value is None else f"{value:,.{decimals}f}"


def percent(share: float) -> str:
    """Never rounded to all or to nothing, since a reader would take either at its word."""
    if 0 < share < 0.01:
        return "under 1%"
    return f"{share:.0%}" if share > 0.999 else f"{min(share, 0.99):.0%}"


def counted(amount: float, one: str, many: str = "") -> str:
    return f"{round(amount):,} {one if round(amount) == 1 else many or one + 's'}"


def levels(times: Sequence[Level]) -> str:
    parts = (f"{level.label} {length(level.seconds)}" for level in times if level.seconds)
    return ", ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts) or NO_VALUE


def flows(lines: Sequence[Flow]) -> list[str]:
    return [f"{line.name}: {line.inward:,} in, {line.outward:,} out" for line in lines]
