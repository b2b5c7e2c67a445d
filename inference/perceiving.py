"""The analysis job: perceives a recording chunk by chunk, and interprets each as soon as it is stored."""

from itertools import groupby

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from footage.models import Recording
from inference.analyses import analysis_for, facts_of
from inference.captioning.writing import caption_analysis
from inference.interpreting import interpret_next
from inference.locks import lock_camera
from inference.measurements import rebuild_next_stale
from inference.models import CHUNK_S, Analysis
from jobs.running import Running
from training.registry.active import models_for, models_named, people_name, people_version
from vision.errors import BadInput
from vision.kinds.roles import Role
from vision.pipeline.models import Models
from vision.pipeline.perceive import perceive
from vision.pipeline.percepts import Percept, pack
from vision.pipeline.sampling import SAMPLES_PER_S


def analyse(job: Running) -> None:
    recording, analysis, models = _begin(job)
    this = Analysis.objects.filter(pk=analysis.pk)
    if not analysis.perceived_all:
        stream = perceive(recording.open(), models, start_s=analysis.perceived_chunks * CHUNK_S)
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
    caption_analysis(job, analysis.pk, models_for(analysis.camera_id))


def _begin(job: Running) -> tuple[Recording, Analysis, Models]:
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
            models = models_for(recording.camera)
            Analysis.objects.filter(pk=analysis.pk).update(
                model=people_name(models),
                model_version=people_version(models),
                model_versions=models.versions,
                settings=settings,
                **facts_of(recording),
            )
            analysis.refresh_from_db()
        elif analysis.settings != settings:
            raise BadInput("The decoding has changed since this began. Analyse it again.")
        else:
            # Captions say for themselves which model wrote them.
            begun_with = {
                role: one for role, one in analysis.model_versions.items() if role != Role.CAPTIONER
            }
            models = models_named(begun_with)
    named = ", ".join("{} {name} ({version})".format(role, **one) for role, one in models.versions.items())
    job.log(f"From second {analysis.perceived_chunks * CHUNK_S}, with {named}.")
    return recording, analysis, models


def _catch_up(job: Running, analysis: Analysis, at_hand: dict[int, list[Percept]]) -> None:
    # After a change of scene this goes back over every chunk so far.
    while due := Analysis.objects.due().filter(pk=analysis.pk).first():
        interpret_next(job, due, at_hand)
    while rebuild_next_stale(job, analysis.camera_id):
        pass
