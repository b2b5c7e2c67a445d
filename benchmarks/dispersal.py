"""Dispersal alarms on real footage, through `analyse`: python -m benchmarks.dispersal."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks import pets
from benchmarks.figures import Figure, report
from benchmarks.product import DATA, Product, product


def _alarms(crowdlens: Product, clip: Path) -> tuple[list[float], float]:
    result = crowdlens.analyse(clip)
    return [found["raised"] for found in result["incidents"] if found["kind"] == "dispersal"], result[
        "duration"
    ]


def figures(crowdlens: Product) -> Iterator[Figure]:
    false_alarms, calm_s = 0, 0.0
    with (DATA / "dispersal" / "labels.csv").open() as file:
        escapes = list(csv.DictReader(file))
    for escape in escapes:
        start_s = float(escape["start_s"])
        calm_until_s = min(start_s, float(escape["other_start_s"]))
        raised, _ = _alarms(crowdlens, DATA / "dispersal" / escape["file"])
        delay_s = min((t - start_s for t in raised if t >= calm_until_s), default=float("inf"))
        yield Figure(f"{escape['file']}: seconds from the escape to the alarm", delay_s, at_most=2)
        false_alarms += sum(t < calm_until_s for t in raised)
        calm_s += calm_until_s
    yield Figure(f"False alarms in the calm parts of those clips ({calm_s:.0f} s)", false_alarms, at_most=0)
    ordinary = sorted((DATA / "ordinary_crowds").glob("*.mp4"))
    for clip in [*ordinary, pets.CLIP, DATA / "platform_704x576.mp4"]:
        raised, duration_s = _alarms(crowdlens, clip)
        yield Figure(f"False alarms in {clip.name} ({duration_s:.0f} s)", len(raised), at_most=0)


if __name__ == "__main__":
    with product() as installed:
        report(figures(installed))
