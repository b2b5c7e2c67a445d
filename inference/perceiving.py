"""The analysis job: perceives a recording chunk by chunk, and interprets each as soon as it is stored."""

from itertools import groupby

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from footage.models import Recording
from inference.analyses import analysis_for, facts_of
from inference.interpreting import interpret_next
from inference.locks import lock_camera
from inference.measurements import rebuild_next_stale
from inference.models import CHUNK_S, Analysis
from jobs.running import Running
from vision.errors import BadInput
from vision.kinds.stored import Stored
from vision.pipeline.perceive import perceive
from vision.pipeline.percepts import Percept, pack
from vision.pipeline.sampling import SAMPLES_PER_S
from vision.starter.models import PEOPLE


def analyse(job: Running) -> None:
    model = PEOPLE
    recording, analysis = _begin(job, model)
    this = Analysis.objects.filter(pk=analysis.pk)
    if not analysis.perceived_all:
        stream = perceive(recording.open(), model.load(), start_s=analysis.perceived_chunks * CHUNK_S)
        for index, group in groupby(stream, lambda percept: int((percept.t + 1e-6) // CHUNK_S)):
            percepts = []
            for percept in group:
                percepts.append(percept)
                job.progress(percept.t / analysis.duration_s)
            name = default_storage.save(f"{analysis.folder}/{index}.npz", ContentFile(pack(percepts)))
            with job.commit(checkpoint={"analysis": analysis.pk, "chunk": index}):
                lock_camera(analysis.camera_id)
                analysis.chunks.create(index=index, percepts=name)
                this.update(perceived_chunks=index + 1)
            _catch_up(job, analysis, {index: percepts})
        with job.commit():
            lock_camera(analysis.camera_id)
            this.update(perceived_all=True)
    _catch_up(job, analysis, {})


def _begin(job: Running, model: Stored) -> tuple[Recording, Analysis]:
    with job.commit():
        this = Recording.objects.filter(pk=job.args["recording"]).select_related("camera")
        recording = this.select_for_update().first()
        if recording is None:
            raise BadInput("The recording has been deleted.")
        analysis = analysis_for(job.id, recording, job.args["lines"])
        settings = {
            "deinterlace": recording.camera.deinterlace,
            "rate": recording.rate,
            "samples_per_s": SAMPLES_PER_S,
        }
        if analysis.frozen:
            raise BadInput("This analysis has been replaced, or has lost its files. Analyse it again.")
        if not analysis.perceived_chunks:
            facts = facts_of(recording) | {"model_version": model.version, "settings": settings}
            Analysis.objects.filter(pk=analysis.pk).update(**facts)
            analysis.refresh_from_db()
        elif (analysis.model_version, analysis.settings) != (model.version, settings):
            raise BadInput("The model or the decoding has changed since this began. Analyse it again.")
    job.log(f"Model {model.name} ({model.version}), from second {analysis.perceived_chunks * CHUNK_S}.")
    return recording, analysis


def _catch_up(job: Running, analysis: Analysis, at_hand: dict[int, list[Percept]]) -> None:
    # After a change of scene this goes back over every chunk so far.
    while due := Analysis.objects.due().filter(pk=analysis.pk).first():
        interpret_next(job, due, at_hand)
    while rebuild_next_stale(job, analysis.camera_id):
        pass
