"""Footage for tests of results: a simulated clip, and analyses of any length with made-up figures."""

import json
import tempfile
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from footage.cameras import camera_named
from footage.ingest import add_recording
from footage.models import Recording
from footage.scene import scene_of
from inference import tables
from inference.analyses import facts_of
from inference.changes import request_refresh
from inference.measurements import rebuild
from inference.models import CHUNK_S, Analysis, Chunk
from inference.report import json_report
from tests.vision.video.clips import make_clip
from vision.counting.fusion import NO_BODY, Counted
from vision.counting.seeing import NO_BOXES
from vision.pipeline.percepts import Percept, pack
from vision.pipeline.picture import Picture
from vision.simulation.demo import write_demo

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
MIDDLE = [[0.5, 0.1], [0.5, 1.0]]
WHOLE = [[0, 0], [1, 0], [1, 1], [0, 1]]
_folder = tempfile.TemporaryDirectory(prefix="crowdlens-clips-")


@cache
def crowd_clip(copy=0):
    """12 s, so two chunks, with crossings and a dispersal. Each copy has the same frames in other bytes."""
    path = Path(_folder.name, f"crowd-{copy}.mp4")
    if copy:
        path.write_bytes(crowd_clip().read_bytes() + b"\0\0\0\x08free" * copy)
    else:
        write_demo(path, short=True)
    return path


def slow_clip(path, seconds, **options):
    """One frame a second, which makes a long clip cheap to analyse."""
    return make_clip(path, seconds, rate=1, group=1, muxer_options={"movflags": "faststart"}, **options)


def add(path, camera="Gate", starts_at=NOON, **options):
    return add_recording(path, camera_named(camera), starts_at=starts_at, **options)


def current(recording):
    return recording.analyses.get(current=True)


def report_of(analysis):
    return json.loads("".join(json_report(analysis)))


def figures(analysis):
    """The parts of a report that two analyses of the same frames must share."""
    report = report_of(analysis)
    incidents = [incident | {"id": None} for incident in report["incidents"]]
    return {key: report[key] for key in ("samples", "lines", "zones", "gaps", "count")}, incidents


def _recording(camera, starts_at, seconds):
    return Recording.objects.create(
        camera=camera, name="made up.mp4", checksum=str(Recording.objects.count()), size_bytes=1,
        original="recordings/none/original.mp4", starts_at=starts_at, time_source="entered", width=704,
        height=576, pixel_ratio=1, duration_s=seconds, frame_count=seconds, rate=1, has_timestamps=True,
        playback="original",
    )  # fmt: skip


def perceived(camera, starts_at, counts):
    """An analysis to be interpreted, of walkers in a loose line. A count of None is a black picture."""
    recording = _recording(camera, starts_at, len(counts))
    analysis = Analysis(recording=recording, camera=camera, scene=scene_of(camera), **facts_of(recording))
    analysis.perceived_all, analysis.perceived_chunks = True, -(-len(counts) // CHUNK_S)
    analysis.save()
    percepts = list(map(_percept, range(len(counts)), counts))
    for index in range(analysis.perceived_chunks):
        file = ContentFile(pack(percepts[index * CHUNK_S : (index + 1) * CHUNK_S]))
        analysis.chunks.create(
            index=index, percepts=default_storage.save(f"{analysis.folder}/{index}.npz", file)
        )
    request_refresh(camera)
    return analysis


def _percept(t, count):
    heads = np.c_[np.linspace(10, 690, count or 0), np.full(count or 0, 200)]
    people = Counted(heads, np.ones(len(heads)), np.full(len(heads), NO_BODY))
    picture = Picture(*((3, 0, 1) if count is None else (120, 0.2, 0)), 10, 100, 100, 0.9)
    walking, heat = np.full((len(heads), 2), [30.0, 0]), np.zeros((2, 2))
    return Percept(t, 1, (704, 576), 1, NO_BOXES, np.zeros((0, 2)), people, walking, heat, (0, 0), picture)


def made_up(camera, starts_at, seconds, count=5.0, gaps=(), measured=True, recording=None):
    """A finished analysis with one sample a second, and one crossing in every ten on each line."""
    recording = recording or _recording(camera, starts_at, seconds)
    analysis = Analysis(recording=recording, camera=camera, scene=scene_of(camera), **facts_of(recording))
    analysis.current = analysis.complete = analysis.perceived_all = True
    analysis.analysed_s, analysis.gaps, analysis.finished_at = seconds, list(map(list, gaps)), starts_at
    analysis.perceived_chunks = analysis.interpreted_chunks = -(-seconds // CHUNK_S)
    chunks = []
    for index in range(analysis.perceived_chunks):
        times = range(index * CHUNK_S, min((index + 1) * CHUNK_S, seconds))
        rows = [_row(t, count, analysis) for t in times if not any(start <= t < end for start, end in gaps)]
        if rows:
            table = tables.table_of(rows)
            summary = tables.summarise(table)
            chunks.append(Chunk(analysis=analysis, index=index, table=tables.pack(table), summary=summary))
    analysis.summary = tables.merged(chunk.summary for chunk in chunks)
    analysis.save()
    Chunk.objects.bulk_create(chunks)
    if measured:
        rebuild(camera.pk, starts_at, starts_at + timedelta(seconds=seconds))
    return analysis


def _row(t, count, analysis):
    row = {"t": t, "seconds": 1, "count": count} | dict.fromkeys(tables.SIGNALS, 0.5)
    row |= {f"zone:{zone['id']}": count / 2 for zone in analysis.scene["zones"]}
    for line in analysis.lines:
        row |= {f"in:{line['id']}": int(t % 10 == 0), f"out:{line['id']}": 0}
    return row
