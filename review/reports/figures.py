"""A summary of measurements, read as the figures that reports give."""

from dataclasses import dataclass
from typing import NamedTuple

from footage.models import Camera
from inference import tables

CLASSIFIED = "Classified flow"


class Flow(NamedTuple):
    name: str
    inward: int
    outward: int


class Level(NamedTuple):
    column: str
    label: str
    seconds: float
    share: float


class ZoneFigures(NamedTuple):
    name: str
    mean: float | None
    peak: float | None
    peak_per_m2: float | None
    over_limit_s: float | None
    levels: list[Level]  # Fruin's


@dataclass
class Figures:
    """Of one camera over one interval. What was not measured is None, or left out of a list."""

    summary: tables.Summary
    elapsed_s: float
    camera: Camera

    @property
    def has_data(self) -> bool:
        return "count" in self.summary

    @property
    def seconds(self) -> float:
        return round(tables.total(self.summary, "seconds") or 0, 1)

    @property
    def share(self) -> float:
        """How much of the time that has passed was measured."""
        return self.seconds and self.seconds / max(self.elapsed_s, self.seconds)

    @property
    def mean(self) -> float | None:
        return tables.mean(self.summary, "count")

    @property
    def peak(self) -> float | None:
        return tables.peak(self.summary, "count")

    @property
    def levels(self) -> list[Level]:
        return self._levels(tables.CROWD_LEVELS, "")

    @property
    def flows(self) -> list[Flow]:
        columns = [(line.name, f"in:{line.pk}", f"out:{line.pk}") for line in self.camera.lines.all()]
        return [
            Flow(name, round(self.summary[inward][1]), round(self.summary[outward][1]))
            for name, inward, outward in [*columns, (CLASSIFIED, "flow_in", "flow_out")]
            if inward in self.summary
        ]

    @property
    def zones(self) -> list[ZoneFigures]:
        return [
            ZoneFigures(
                zone.name,
                tables.mean(self.summary, f"zone:{zone.pk}"),
                tables.peak(self.summary, f"zone:{zone.pk}"),
                tables.peak(self.summary, f"per_m2:{zone.pk}"),
                tables.total(self.summary, f"over_s:{zone.pk}"),
                self._levels(tables.FRUIN_LEVELS, f":{zone.pk}"),
            )
            for zone in self.camera.zones.all()
            if f"zone:{zone.pk}" in self.summary
        ]

    def _levels(self, labels: dict[str, str], suffix: str) -> list[Level]:
        seconds = {column: tables.total(self.summary, column + suffix) or 0 for column in labels}
        whole = sum(seconds.values())
        return [
            Level(name, labels[name], round(part, 1), part / whole) for name, part in seconds.items() if whole
        ]
