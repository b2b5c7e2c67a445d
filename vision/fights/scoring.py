"""A fight model's report on labelled clips."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Mask
from vision.fights.examples import for_each
from vision.fights.runtime import FightModel
from vision.fights.sighting import THRESHOLDS, Sighting
from vision.fights.windows import shows_fight, windows_of
from vision.kinds.items import Item
from vision.kinds.report import Case, Curve, Report, Score, Table
from vision.kinds.roles import Role
from vision.metrics.classes import area_under_roc, roc

CASES = 24
CURVE_POINTS = 200
BANDS = 5
THRESHOLD = THRESHOLDS["normal"]


class Judged(NamedTuple):
    """A clip or, where its fights are marked in time, all of it that is of one class."""

    item: Item
    fight: bool
    confidence: float  # its windows' mean, since their highest would favour long clips
    with_all: float  # the same, had no window been dropped by an early stage
    peak_s: float
    peak: Sighting


def report(model: FightModel, items: Sequence[Item], progress: Callable[[float], None]) -> Report:
    judged = [one for found in for_each(lambda item: _judge(model, item), items, progress) for one in found]
    fight, confidence = (
        np.array([one.fight for one in judged], bool),
        np.array([one.confidence for one in judged]),
    )
    with_all = np.array([one.with_all for one in judged])
    both = 0 < fight.sum() < len(fight)
    worst = sorted(judged, key=lambda one: -abs(one.fight - one.confidence))[:CASES]
    levels = [
        [level.capitalize(), least, *(_percent(confidence[here] >= least) for here in (fight, ~fight))]
        for level, least in THRESHOLDS.items()
    ]
    columns = ["Sensitivity", "Threshold", "Fights over it, %", "Other clips over it, %"]
    return Report(
        scores=list(_scores(fight, confidence, with_all)),
        tables=[Table("levels", "At each sensitivity", columns, levels), _calibration(fight, confidence)],
        curves=[_curve(fight, with_all)] if both else [],
        cases=[_case(one) for one in worst],
        facts={
            "clips": [
                {
                    "dataset": one.item.dataset,
                    "name": one.item.name,
                    "group": one.item.group,
                    "fight": one.fight,
                    "confidence": one.confidence,
                    "with_all": one.with_all,
                }
                for one in judged
            ]
        },
    )


def _judge(model: FightModel, item: Item) -> list[Judged]:
    seen: dict[bool, list[tuple[Sighting, float, float]]] = {}
    for window in windows_of(item):
        if (fight := shows_fight(item.label, window.start_s, window.end_s)) is not None:
            stages = list(model.by_stage(window.patches))
            sighting = next(sighting for sighting, settled in stages if settled)
            seen.setdefault(fight, []).append((sighting, window.start_s, stages[-1][0].confidence))
    judged = []
    for fight, found in seen.items():
        sightings, _, with_all = zip(*found, strict=True)
        confidence, (peak, peak_s, _) = fmean(one.confidence for one in sightings), max(found)
        judged.append(Judged(item, fight, confidence, fmean(with_all), peak_s, peak))
    return judged


def _scores(fight: Mask, confidence: Floats, with_all: Floats) -> Iterator[Score]:
    both, over = 0 < fight.sum() < len(fight), confidence >= THRESHOLD
    if both:
        area, spared = area_under_roc(fight, with_all), area_under_roc(fight, confidence)
        yield Score("auc", "Area under the ROC curve", area, "higher", decides=Role.FIGHTS)
        yield Score("auc_in_analysis", "The same, with calm windows dropped early", spared, "higher")
    if fight.any():
        yield Score("found", "Fights over the alarm threshold", float(over[fight].mean()), "higher", "%")
    if not fight.all():
        yield Score("false_alarms", "Other clips over it", float(over[~fight].mean()), "lower", "%")
    if len(fight):
        error = float(np.square(confidence - fight).mean())
        yield Score("brier", "Brier score", error, "lower", decides=None if both else Role.FIGHTS)


def _percent(chosen: Mask) -> float | None:
    return round(100 * float(chosen.mean()), 1) if len(chosen) else None


def _calibration(fight: Mask, confidence: Floats) -> Table:
    band = np.minimum(confidence * BANDS, BANDS - 1).astype(int)
    rows: list[list[str | float | None]] = [
        [f"{n / BANDS:.1f} to {(n + 1) / BANDS:.1f}", int((band == n).sum()), _percent(fight[band == n])]
        for n in range(BANDS)
    ]
    return Table(
        "calibration", "What a confidence means", ["Confidence", "Clips", "Fights among them, %"], rows
    )


def _curve(fight: Mask, confidence: Floats) -> Curve:
    points = roc(fight, confidence)
    kept = np.unique(np.linspace(0, len(points) - 1, CURVE_POINTS).round().astype(int))
    return Curve("roc", "ROC", "Share of other clips", "Share of fights", points[kept].round(4).tolist())


def _case(one: Judged) -> Case:
    words = [["No fight", "False alarm"], ["Missed fight", "Fight found"]][one.fight][
        one.confidence >= THRESHOLD
    ]
    where = [round(share, 3) for share in one.peak.where] if one.peak.confidence else None
    detail = {"fight": one.fight, "confidence": one.confidence, "at_s": round(one.peak_s, 1), "where": where}
    return Case(one.item.id, f"{words}: confidence {one.confidence:.2f}", detail)
