"""Interprets an analysis's stored percepts, one chunk and one transaction at a time."""

import math
from collections.abc import Mapping
from zipfile import BadZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from footage.files import remove_on_commit
from inference import continuity, findings, incidents, measurements, tables
from inference.changes import freeze, realign
from inference.locks import lock_camera
from inference.models import CHUNK_S, Analysis, Chunk, Incident
from inference.readings import Reader
from jobs.models import Job
from jobs.running import Running
from vision.errors import BadInput
from vision.pipeline.percepts import Percept, unpack


class PerceptsLost(BadInput):
    pass


def interpret_next(job: Running, analysis: Analysis, at_hand: Mapping[int, list[Percept]]) -> None:
    """Takes a due analysis one step on. `at_hand` holds percepts that need not be read from the storage."""
    reader = Reader(analysis)
    chunk = analysis.chunks.filter(index__gte=analysis.interpreted_chunks).first()
    last = None
    if chunk:
        table, overlay = reader.read(at_hand.get(chunk.index) or _stored_percepts(job, chunk))
        chunk.table, chunk.summary = (tables.pack(table), tables.summarise(table)) if table else (None, None)
        former_overlay = chunk.overlay
        chunk.overlay = default_storage.save(f"{analysis.folder}/{chunk.index}.json.gz", ContentFile(overlay))
    elif analysis.perceived_all:
        last = _with_last_flow(analysis, reader)
    else:
        return
    with job.commit(checkpoint={"analysis": analysis.pk, "chunk": analysis.interpreted_chunks}):
        lock_camera(analysis.camera_id)
        # The scene may have changed meanwhile, or another job may have taken this same step.
        step = {"revision": analysis.revision, "interpreted_chunks": analysis.interpreted_chunks}
        latest = Analysis.objects.due().filter(pk=analysis.pk, **step).first()
        if chunk and latest:
            chunk.save()
        if chunk:
            remove_on_commit(former_overlay if latest else chunk.overlay)
        if latest:
            _store(latest, reader, chunk)
        if last and latest:
            last.save()
            measurements.rebuild(latest.camera_id, latest.time_at(last.index * CHUNK_S), latest.ends_at)


def _with_last_flow(analysis: Analysis, reader: Reader) -> Chunk | None:
    """Finishes, and gives the last chunk with data if that changes it."""
    flow = reader.finish()
    chunk = analysis.chunks.exclude(table=None).last() if flow else None
    if chunk and chunk.table:
        table, summary = tables.unpack(chunk.table), reader.checkpoint.summary
        for name, people in flow.items():
            table[name][-1] += people
            summary[name] = [
                summary[name][0],
                summary[name][1] + people,
                max(summary[name][2], table[name][-1]),
            ]
        chunk.table, chunk.summary = tables.pack(table), tables.summarise(table)
    return chunk


def _stored_percepts(job: Running, chunk: Chunk) -> list[Percept]:
    try:
        with default_storage.open(chunk.percepts) as file:
            return unpack(file.read())
    except (FileNotFoundError, EOFError, BadZipFile):
        with job.commit():
            Analysis.objects.filter(pk=chunk.analysis_id).update(frozen=True)
        raise PerceptsLost("A file of this analysis is missing or damaged. Analyse it again.") from None


def _store(analysis: Analysis, reader: Reader, chunk: Chunk | None) -> None:
    from_s, seen_before_s = analysis.interpreted_s, analysis.analysed_s
    if not analysis.interpreted_chunks:
        analysis.sensitivity, analysis.follows = findings.levels_of(analysis.camera_id), reader.follows
    analysis.checkpoint = vars(reader.checkpoint)
    if chunk:
        analysis.interpreted_chunks = chunk.index + 1
    else:
        analysis.complete, analysis.finished_at = True, timezone.now()
    if analysis.interpreted_s >= analysis.analysed_s:
        analysis.analysed_s, analysis.summary = analysis.interpreted_s, reader.checkpoint.summary
    # A gap is found by the step in which it ends, and where a camera is blind depends a little on the scene.
    until_s = analysis.interpreted_s if chunk else math.inf
    kept = [gap for gap in analysis.gaps if not from_s <= gap[1] + 1e-3 < until_s]
    analysis.gaps = sorted(kept + [gap for gap in reader.gaps if gap not in kept])
    analysis.save()
    findings.store(analysis, reader.found.values(), seen_before_s)
    if not analysis.current:
        _take_over(analysis)
    elif chunk:
        span_s = chunk.index * CHUNK_S, analysis.interpreted_s
        measurements.rebuild(analysis.camera_id, *map(analysis.time_at, span_s))
    if analysis.current and reader.gaps:
        # Until now this analysis seemed to cover the start of its gap, where another may have data.
        gap_s = reader.gaps[0][0]
        measurements.rebuild(
            analysis.camera_id, analysis.time_at(gap_s), analysis.time_at(max(gap_s, from_s))
        )
    if analysis.complete:
        realign([analysis, *continuity.following(analysis).exclude(pk=analysis.pk)])


def _take_over(analysis: Analysis) -> None:
    """Makes an analysis current, once it has as much to show as the one that is."""
    others = Analysis.objects.filter(recording=analysis.recording_id).exclude(pk=analysis.pk)
    former = others.filter(current=True).first()
    if former and not analysis.complete and (former.perceived_all or former.analysed_s > analysis.analysed_s):
        return
    for other in others.filter(Q(current=True) | ~Q(job__in=Job.objects.unfinished()), frozen=False):
        freeze(other)
    others.filter(current=True).update(current=False)
    analysis.current = True
    analysis.save(update_fields=["current"])
    for finding in analysis.findings.all():
        incidents.link(finding, recomputed=bool(former and finding.end_s < former.analysed_s))
    if former:
        incidents.settle(Incident.objects.filter(analysis=former))
        measurements.mark_stale(former)
    measurements.mark_stale(analysis)
