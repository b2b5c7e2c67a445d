from time import monotonic

from django.db.models import F, Sum

from annotation.editor.prelabelling import PRELABEL
from annotation.trajectories.collecting import COLLECT
from footage.models import Camera
from inference.analyses import ANALYSE, analyse_again
from inference.changes import REFRESH, move_results, request_refresh
from inference.continuity import first_of_run
from inference.findings import apply_next_levels
from inference.measurements import rebuild_next_stale
from inference.models import Analysis
from jobs.registry import Queue, Running, handler

LOOK_AHEAD = "look_ahead"
TURN_S = 30


@handler(ANALYSE, queue=Queue.ANALYSIS)
def analyse(job: Running) -> None:
    from inference import perceiving

    perceiving.analyse(job)


@handler(REFRESH, queue=Queue.QUICK)
def refresh(job: Running) -> None:
    """Brings a camera's results up to date with its scene, sensitivity and times, latest footage first.

    It runs on the quick queue, so that an edit need not wait for analyses, and so it works in short turns.
    """
    from inference.interpreting import PerceptsLost, interpret_next

    camera_id, ends_s = job.args["camera"], monotonic() + TURN_S
    with job.commit():
        move_results(camera_id)
    due = Analysis.objects.due().filter(camera=camera_id).order_by("-current", "-starts_at")
    left = due.aggregate(chunks=Sum(F("perceived_chunks") - F("interpreted_chunks")))["chunks"] or 1
    done, analysis, levels_due = 0, None, True
    while True:
        levels_due = levels_due and apply_next_levels(job, camera_id)
        if levels_due or rebuild_next_stale(job, camera_id):
            pass
        elif latest := due.first():
            # Finding the start of a long run of recordings takes longer than a step does.
            analysis = (analysis and due.filter(pk=analysis.pk).first()) or first_of_run(latest)
            try:
                interpret_next(job, analysis, {})
            except PerceptsLost:
                if analysis.recording:
                    analyse_again(analysis.recording)
            done += 1
            job.progress(done / left)
        else:
            return
        if monotonic() > ends_s:
            with job.commit():
                for camera in Camera.objects.filter(pk=camera_id):
                    request_refresh(camera)
            return


@handler(LOOK_AHEAD, queue=Queue.QUICK)
def look_ahead(job: Running) -> None:
    from inference import prelabelling

    prelabelling.look_ahead(job)


@handler(PRELABEL, queue=Queue.ANALYSIS)
def prelabel(job: Running) -> None:
    from inference import prelabelling

    prelabelling.prelabel(job)


@handler(COLLECT, queue=Queue.QUICK)
def collect_trajectories(job: Running) -> None:
    from inference import trajectories

    trajectories.collect(job)
