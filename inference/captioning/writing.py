"""Has the captioner write: at the end of an analysis, and on request."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from statistics import median

from django.conf import settings
from django.db.models import Q

from footage.models import Recording
from footage.names import name_key
from inference import tables
from inference.captioning.models import Caption
from inference.captioning.requests import placed
from inference.kinds import Kind
from inference.locks import lock_camera
from inference.models import CHUNK_S, Analysis, Incident
from jobs.running import Running
from training.registry.active import models_for
from vision.arrays import Image
from vision.captioning.describing import Description, describe
from vision.captioning.scene import Scene
from vision.errors import BadInput
from vision.kinds.roles import Role
from vision.kinds.stored import Stored
from vision.pipeline.models import Models

AROUND_S = 0.7  # Measurements this near a moment are those of the moment.
logger = logging.getLogger(__name__)


def caption_analysis(job: Running, analysis_id: int, models: Models) -> None:
    """Writes anew all of the recording's captions that no manager has judged. It never fails the job."""
    try:
        analysis = Analysis.objects.select_related("recording").filter(pk=analysis_id, current=True).first()
        if analysis and analysis.recording:
            with job.commit():
                lock_camera(analysis.camera_id)
                captions = _wanted(analysis, analysis.recording, job)
            _write(job, analysis, captions, models.by_role.get(Role.CAPTIONER))
    except Exception as error:
        job.log(f"No captions were written: {_cause(error)}")


def write_requested(job: Running) -> None:
    analyses = Analysis.objects.filter(recording=job.args["recording"], current=True)
    if (analysis := analyses.select_related("recording").first()) is None:
        raise BadInput("The recording has been deleted.")
    captions = Caption.objects.filter(job=job.id, state=Caption.State.WAITING).select_related("incident")
    _write(job, analysis, list(captions), models_for(analysis.camera_id).by_role.get(Role.CAPTIONER))


def _wanted(analysis: Analysis, recording: Recording, job: Running) -> list[Caption]:
    known = list(recording.captions.select_related("incident"))
    incidents = Incident.objects.filter(
        Q(findings__analysis=analysis) | Q(added_by__isnull=False),
        camera=analysis.camera_id,
        raised_at__range=(analysis.starts_at, analysis.ends_at),
    )
    new = [
        Caption(subject=Caption.Subject.INCIDENT, incident=incident)
        for incident in incidents.filter(caption=None).exclude(kind=Kind.FAULT).distinct()
    ]
    if not any(caption.subject == Caption.Subject.RECORDING for caption in known):
        new.append(Caption(subject=Caption.Subject.RECORDING))
    wanted = [caption for caption in known + new if caption.state not in Caption.JUDGED]
    for caption in wanted:
        if caption.incident:
            t = (caption.incident.raised_at - analysis.starts_at).total_seconds()
        else:
            t = _busiest_s(analysis) if caption.subject == Caption.Subject.RECORDING else caption.t
        caption.job_id = job.id
        placed(caption, recording, min(max(t, 0), recording.duration_s)).save()
    return wanted


def _busiest_s(analysis: Analysis) -> float:
    """The middle of the chunk with the most people. A last scrap of a chunk is too short to go by."""
    summaries = [one for one in analysis.chunks.values_list("summary", flat=True) if one]
    busiest = max(summaries, key=lambda one: tables.total(one, "count") or 0, default=None)
    return (tables.mean(busiest, "t") or 0) if busiest else 0


def _write(job: Running, analysis: Analysis, captions: Sequence[Caption], stored: Stored | None) -> None:
    assert analysis.recording
    with ThreadPoolExecutor(1) as pool:
        for caption in captions:
            loading = pool.submit(_loaded, stored)  # while the frame is decoded
            scene, written_by = _scene(analysis, caption), {"model": "", "model_version": ""}
            try:
                image, model = _frame(analysis.recording, caption.t), loading.result()
                said = describe(model.load(), image, scene, settings.NEUTRAL_CAPTIONS)
                written_by = {"model": model.name, "model_version": model.version}
            except Exception as error:
                said = Description("", None, f"The captioner could not run: {_cause(error)}")
                job.log(said.why)
            with job.commit():
                # A manager may have judged it meanwhile.
                Caption.objects.filter(pk=caption.pk).exclude(state__in=Caption.JUDGED).update(
                    state=Caption.State.WRITTEN if said.text else Caption.State.WITHHELD,
                    text=said.text,
                    key=name_key(said.text),
                    model_text=said.text,
                    confidence=said.confidence,
                    why=said.why,
                    scene=asdict(scene),
                    **written_by,
                )


def _loaded(stored: Stored | None) -> Stored:
    if stored is None:
        raise BadInput("No captioner is active.")
    stored.load()
    return stored


def _frame(recording: Recording, t: float) -> Image:
    video = recording.open()
    # A moment at the very end has no frame after it.
    for start_s in (t, max(t - AROUND_S, 0)):
        if frame := next(video.frames(start_s), None):
            return frame.bgr(video.size)
    raise BadInput("The recording has no picture at this moment.")


def _scene(analysis: Analysis, caption: Caption) -> Scene:
    t = caption.t
    chunks = analysis.chunks.filter(index__range=((t - AROUND_S) // CHUNK_S, (t + AROUND_S) // CHUNK_S))
    stored = [tables.unpack(packed) for packed in chunks.values_list("table", flat=True) if packed]
    rows = [row for table in stored for row in tables.rows_of(table) if abs(row["t"] - t) <= AROUND_S]
    count, speed = (
        round(median(row[name] for row in rows), 2) if rows else None for name in ("count", "speed")
    )
    return Scene(count, speed, caption.incident.kind if caption.incident else "")


def _cause(error: Exception) -> str:
    if isinstance(error, BadInput):
        return str(error)
    logger.error("Captioning failed.", exc_info=error)
    if isinstance(error, FileNotFoundError):
        return "One of its files, or the footage, is missing. crowdlens fetch_models checks the starters."
    return f"It met an error ({type(error).__name__}), which is in the server's log."
