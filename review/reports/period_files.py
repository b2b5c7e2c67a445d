"""A day or a week as CSV and as JSON."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from inference import tables
from inference.captioning.shown import accepted_captions
from review.incidents.models import review_of
from review.reports.figures import Figures
from review.reports.periods import CameraPeriod, Interval, Period
from vision.spreadsheets import csv_text

COLUMNS = (
    *("from", "to", "site", "camera", "simulated", "part", "name", "seconds_with_data", "mean", "peak"),
    *("in", "out", *tables.CROWD_LEVELS, "over_limit_s", "peak_per_m2"),
    *(f"{column}_s" for column in tables.FRUIN_LEVELS),
)


def figures_csv(period: Period, interval: str) -> str:
    """A row for the view, each line and each zone. An interval without data has one, with no figures."""
    rows = (
        {
            "from": _stamp(period, one.start),
            "to": _stamp(period, one.end),
            "site": period.site.name,
            "camera": camera.camera.name,
            "simulated": "yes" if camera.camera.simulated else "",
            "seconds_with_data": one.figures.seconds,
            **part,
        }
        for camera in period.cameras
        for one in _intervals(camera, interval)
        for part in _parts(one.figures)
    )
    return csv_text([COLUMNS, *([row.get(column) for column in COLUMNS] for row in rows)])


def incidents_csv(period: Period) -> str:
    header = ["id", "start", "end", "site", "camera", "simulated", "kind", "severity", "verdict", "text"]
    rows: list[list[Any]] = [[*header, "caption", "caption_by"]]
    captions = accepted_captions(period.incidents)
    for incident in period.incidents:
        camera, caption = incident.camera, captions.get(incident.pk)
        times = [_stamp(period, at) for at in (incident.starts_at, incident.ends_at)]
        place = [period.site.name, camera.name, "yes" if camera.simulated else ""]
        account = [incident.kind, incident.severity, review_of(incident).verdict, incident.text]
        rows.append(
            [
                incident.pk,
                *times,
                *place,
                *account,
                *([caption.text, caption.credit] if caption else ["", ""]),
            ]
        )
    return csv_text(rows)


def period_json(period: Period, interval: str) -> dict[str, Any]:
    def local(at: datetime | None) -> str | None:
        return at.astimezone(period.zone).isoformat() if at else None

    def described(start: datetime, end: datetime, figures: Figures) -> dict[str, Any]:
        span = {"starts_at": local(start), "ends_at": local(end), "seconds_with_data": figures.seconds}
        return span | {"parts": list(_parts(figures)) if figures.has_data else []}

    return {
        "site": period.site.pk,
        "time_zone": period.site.time_zone,
        "starts_at": local(period.since),
        "ends_at": local(period.until),
        "cautions": period.cautions,
        "incidents": period.tally,
        "cameras": [
            {
                "id": camera.camera.pk,
                "name": camera.camera.name,
                "peak_at": local(camera.peak_at),
                "whole": described(period.since, period.until, camera.whole),
                "intervals": [
                    described(one.start, one.end, one.figures) for one in _intervals(camera, interval)
                ],
            }
            for camera in period.cameras
        ],
    }


def _intervals(camera: CameraPeriod, interval: str) -> list[Interval]:
    every = camera.days if interval == "day" else camera.hours
    return [one for one in every if one.figures.has_data or one.figures.elapsed_s]


def _parts(figures: Figures) -> Iterator[dict[str, Any]]:
    view = {"part": "view", "mean": _rounded(figures.mean), "peak": figures.peak}
    yield view | {level.column: level.seconds for level in figures.levels}
    for flow in figures.flows:
        yield {"part": "line", "name": flow.name, "in": flow.inward, "out": flow.outward}
    for zone in figures.zones:
        counts = {"part": "zone", "name": zone.name, "mean": _rounded(zone.mean), "peak": zone.peak}
        limits = {"over_limit_s": _rounded(zone.over_limit_s), "peak_per_m2": zone.peak_per_m2}
        yield counts | limits | {f"{level.column}_s": level.seconds for level in zone.levels}


def _rounded(value: float | None) -> float | None:
    return value and round(value, 2)


def _stamp(period: Period, at: datetime) -> str:
    return at.astimezone(period.zone).isoformat(" ", "seconds")
