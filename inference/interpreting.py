"""Interprets an analysis's stored percepts, one chunk and one transaction at a time."""

from collections.abc import Mapping
from zipfile import BadZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from footage.files import remove_on_commit
from inference import incidents, measurements, tables
from inference.changes import freeze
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
    if chunk:
        table, overlay = reader.read(at_hand.get(chunk.index) or _stored_percepts(job, chunk))
        chunk.table, chunk.summary = tables.pack(table), tables.summarise(table)
        former_overlay = chunk.overlay
        chunk.overlay = default_storage.save(f"{analysis.folder}/{chunk.index}.json.gz", ContentFile(overlay))
    elif analysis.perceived_all:
        reader.finish()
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


def _stored_percepts(job: Running, chunk: Chunk) -> list[Percept]:
    try:
        with default_storage.open(chunk.percepts) as file:
            return unpack(file.read())
    except (FileNotFoundError, EOFError, BadZipFile):
        with job.commit():
            Analysis.objects.filter(pk=chunk.analysis_id).update(frozen=True)
        raise PerceptsLost("A file of this analysis is missing or damaged. Analyse it again.") from None


def _store(analysis: Analysis, reader: Reader, chunk: Chunk | None) -> None:
    from_s = analysis.interpreted_s
    analysis.checkpoint = vars(reader.checkpoint)
    if chunk:
        analysis.interpreted_chunks = chunk.index + 1
    else:
        analysis.complete, analysis.finished_at = True, timezone.now()
    if analysis.interpreted_s >= analysis.analysed_s:
        analysis.analysed_s, analysis.summary = analysis.interpreted_s, reader.checkpoint.summary
    analysis.gaps += [gap for gap in reader.gaps if gap not in analysis.gaps]
    analysis.save()
    _store_findings(analysis, reader)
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


def _store_findings(analysis: Analysis, reader: Reader) -> None:
    for (kind, raised_s), figures in reader.found.items():
        finding, _ = analysis.findings.update_or_create(
            revision=analysis.revision, kind=kind, raised_s=raised_s, defaults=figures
        )
        if analysis.current:
            incidents.link(finding)
    if analysis.revision:
        passed = analysis.findings.filter(
            revision__lt=analysis.revision, raised_s__lte=analysis.interpreted_s
        )
        incidents.drop(passed)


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
        incidents.link(finding)
    if former:
        incidents.settle(Incident.objects.filter(analysis=former))
        measurements.mark_stale(former)
    measurements.mark_stale(analysis)
