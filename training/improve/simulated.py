"""The demo's stand-in for annotators: labels from the simulator that drew its recording."""

from django.db.models import QuerySet

from annotation.models import Frame
from jobs.running import Running
from training.improve.models import Improvement

CLIP = "demo.mp4"
MARK = " Some labels are the simulator's exact truth: no person drew them."


def can_fill(improvement: Improvement) -> bool:
    return improvement.camera.simulated and _untouched(improvement).exists()


def fill(job: Running, improvement: Improvement) -> None:
    from annotation.demo import true_labels
    from annotation.transfer import attaching

    frames = list(_untouched(improvement).select_related("dataset"))
    labelled = zip(frames, true_labels(frames), strict=True)
    changes = [
        attaching.change_for(frame, labels, frame.dataset.min_box_px, "") for frame, labels in labelled
    ]
    with job.commit():
        still = set(_untouched(improvement).values_list("pk", flat=True))
        attaching.apply([change for change in changes if change.frame_id in still], None, "")
        for dataset in improvement.datasets:
            dataset.description = dataset.description.removesuffix(MARK) + MARK
            dataset.save(update_fields=["description"])
        improvement.simulated_labels = True
        improvement.save(update_fields=["simulated_labels"])


def _untouched(improvement: Improvement) -> QuerySet[Frame]:
    demo = Frame.objects.filter(recording__name=CLIP, recording__camera__simulated=True)
    return demo.filter(dataset__in=improvement.datasets, state=Frame.State.WAITING, revision=0)
