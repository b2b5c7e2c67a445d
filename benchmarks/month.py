"""Fills a home with a month of made-up results: two rushes a day, some gaps, some faults, some incidents.

Recordings, analyses, hours and incidents cover every day. Minutes cover only the last day and chunks the last
hour, since the timeline reads no others for the views that are timed, and all of them would take 30 GB.
"""

import math
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from footage.cameras import camera_named
from footage.models import Camera, Recording
from footage.scene import scene_of
from inference import tables
from inference.analyses import facts_of
from inference.kinds import Kind, Severity, Variant
from inference.models import CHUNK_S, Analysis, Chunk, Incident, Measurement
from inference.rollups import cells
from inference.rollups.clock import hour_start
from inference.rollups.models import Hour
from review.incidents.models import Review, Thumbnail, Verdict

HOUR = timedelta(hours=1)
PLACES = ("Platform", "Gate", "Concourse", "Escalator", "Footbridge")
MISSING_SHARE, FAULTY_SHARE = 0.01, 0.004
SAMPLES_A_SECOND = 5
COLUMNS = (*tables.SIGNALS, "fight", "dispersal", "packing", *tables.CROWD_LEVELS, "zone:1", "in:1", "out:1")
FACTS: dict[str, dict[str, Any]] = {
    Kind.DISPERSAL: {"count_before": 15, "count_after": 2},
    Kind.FIGHT: {"peak": 6},
    Kind.CROWDING: {"zone": "The stairs", "limit": 40, "peak": 52},
    Kind.UNUSUAL_CROWD: {"peak": 71, "usual": 34, "by_hour": True},
}


def fill(cameras: int, days: int, incidents_a_day: float) -> datetime:
    """Returns when the results end."""
    manager = User.objects.create_user("manager", roles=["manager"])
    end = timezone.now()
    for number in range(cameras):
        camera = camera_named(f"{PLACES[number % len(PLACES)]} {number // len(PLACES) + 1}")
        end = hour_start(end, camera.site.zone)
        with transaction.atomic():
            Month(camera, end, np.random.default_rng(number)).fill(days, incidents_a_day, manager)
    return end


class Month:
    def __init__(self, camera: Camera, end: datetime, random: np.random.Generator) -> None:
        self.camera, self.end, self.random = camera, end, random
        self.size, self.limit = random.uniform(10, 70), random.uniform(1.2, 3.5)
        self.scene = scene_of(camera)

    def fill(self, days: int, incidents_a_day: float, manager: User) -> None:
        starts = [self.end - hour * HOUR for hour in range(days * 24, 1, -1)]
        starts = [*(start for start in starts if self.random.random() > MISSING_SHARE), self.end - HOUR]
        recordings = Recording.objects.bulk_create(map(self._recording, starts))
        analyses = Analysis.objects.bulk_create(map(self._analysis, recordings))
        faulty = [each for each in analyses[:-1] if self.random.random() < FAULTY_SHARE]
        Hour.objects.bulk_create(self._hour(each.starts_at) for each in analyses if each not in faulty)
        Measurement.objects.bulk_create(self._minute(self.end - n * HOUR / 60) for n in range(1, 24 * 60 + 1))
        Chunk.objects.bulk_create(self._chunk(analyses[-1], index) for index in range(3600 // CHUNK_S))
        chosen = self.random.choice(len(analyses), round(days * incidents_a_day)).tolist()
        incidents = Incident.objects.bulk_create(
            [*map(self._fault, faulty), *(self._incident(analyses[index]) for index in chosen)]
        )
        Thumbnail.objects.bulk_create(Thumbnail(incident=each) for each in incidents)
        Review.objects.bulk_create(
            Review(incident=each, verdict=self.random.choice(Verdict.values), judged_by=manager, revision=1)
            for each in incidents
            if each.starts_at < self.end - 20 * HOUR
        )

    def _counts(self, start: datetime, times_s: np.ndarray) -> np.ndarray:
        hours = (start.timestamp() + times_s) / 3600 % 24
        rushes = sum(np.exp(-(((hours - at) / 1.3) ** 2)) for at in (8.3, 17.6))
        level = 0.3 * np.exp(-(((hours - 13.5) / 6.5) ** 4)) + rushes * (1 if start.weekday() < 5 else 0.4)
        trains = 1 + 0.3 * np.sin(hours * 20 * math.pi + self.size)
        return (self.size * level * trains * self.random.uniform(0.92, 1.08, len(hours))).round(2)

    def _summary(self, count: float, seconds: int) -> tables.Summary:
        samples = seconds * SAMPLES_A_SECOND
        means = dict.fromkeys(COLUMNS, 0.1234) | {"count": count, "load": count / self.size / self.limit}
        summary = {name: [samples, round(mean * samples, 2), round(mean, 2)] for name, mean in means.items()}
        return summary | {"seconds": [samples, seconds, 1 / SAMPLES_A_SECOND]}

    def _recording(self, start: datetime) -> Recording:
        return Recording(
            camera=self.camera, name=f"{start:%Y%m%d_%H%M}.mp4", checksum=start.isoformat(), size_bytes=1,
            starts_at=start, time_source="name", width=704, height=576, pixel_ratio=1, duration_s=3600,
            frame_count=90_000, rate=25, has_timestamps=True, playback="original",
        )  # fmt: skip

    def _analysis(self, recording: Recording) -> Analysis:
        return Analysis(
            recording=recording, camera=self.camera, scene=self.scene, summary=self._summary(self.size, 3600),
            current=True, complete=True, perceived_all=True, analysed_s=3600, finished_at=self.end,
            perceived_chunks=3600 // CHUNK_S, interpreted_chunks=3600 // CHUNK_S, **facts_of(recording),
        )  # fmt: skip

    def _hour(self, start: datetime) -> Hour:
        counts = self._counts(start, np.arange(0, 3600, 60)).tolist()
        times = range(int(start.timestamp()), int(start.timestamp()) + 3600, 60)
        minutes = [
            cells.Cell(t, t + 60, 60, count, 1.15 * count, 1.15 * count / self.size / self.limit)
            for t, count in zip(times, counts, strict=True)
        ]
        whole = cells.joined(minutes)
        packed = {"cell": cells.pack([whole]), "minute_cells": cells.pack(minutes)}
        return Hour(camera=self.camera, starts_at=start, summary=self._summary(whole.mean, 3600), **packed)

    def _minute(self, start: datetime) -> Measurement:
        summary = self._summary(self.size / 2, 60)
        figures = dict(zip(("samples", "count_sum", "count_peak"), summary["count"], strict=True))
        return Measurement(camera=self.camera, starts_at=start, seconds=60, summary=summary, **figures)

    def _chunk(self, analysis: Analysis, index: int) -> Chunk:
        times = (index * CHUNK_S + np.arange(CHUNK_S * SAMPLES_A_SECOND) / SAMPLES_A_SECOND).round(1)
        counts = self._counts(analysis.starts_at, times)
        table = dict(
            zip(COLUMNS, self.random.random((len(COLUMNS), len(times))).round(3).tolist(), strict=True)
        )
        table |= {
            "t": times.tolist(),
            "seconds": [1 / SAMPLES_A_SECOND] * len(times),
            "count": counts.tolist(),
        }
        table["load"] = (counts / self.size / self.limit).round(3).tolist()
        return Chunk(
            analysis=analysis, index=index, table=tables.pack(table), summary=tables.summarise(table)
        )

    def _incident(self, analysis: Analysis) -> Incident:
        kind, severity = (
            str(self.random.choice(list(FACTS))),
            self.random.choice(Severity.values, p=(0.3, 0.55, 0.15)),
        )
        length_s = (
            self.random.uniform(4, 20)
            if kind in (Kind.DISPERSAL, Kind.FIGHT)
            else self.random.uniform(60, 600)
        )
        told = {"kind": kind, "severity": severity, "facts": FACTS[kind], "signals": ["count"]}
        return self._told(analysis, self.random.uniform(10, 2900), length_s, told)

    def _fault(self, analysis: Analysis) -> Incident:
        return self._told(analysis, 0, 3600, {"kind": Kind.FAULT, "variant": Variant.FROZEN})

    def _told(self, analysis: Analysis, start_s: float, length_s: float, told: dict[str, Any]) -> Incident:
        start, end = analysis.time_at(start_s), analysis.time_at(start_s + length_s)
        times = {"starts_at": start, "raised_at": start, "ends_at": end}
        incident = Incident(camera=self.camera, analysis=analysis, confidence=0.9, **times, **told)
        incident.retell()
        return incident
