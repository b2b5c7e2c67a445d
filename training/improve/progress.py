"""How far a camera has come along the steps."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count

from annotation.models import Dataset, Frame
from footage.models import Camera
from jobs.models import Job
from training.improve.models import Improvement
from training.registry.active import active_models
from training.registry.models import Evaluation, Model
from training.runs.models import Run
from training.runs.results import evaluations_of, with_scores
from vision.kinds.roles import Role

FEWEST_HELD_OUT = 3


@dataclass(frozen=True)
class Tally:
    dataset: Dataset | None
    total: int = 0
    accepted: int = 0
    unreviewed: int = 0

    @property
    def labelled(self) -> int:
        return self.accepted + self.unreviewed

    @property
    def waiting(self) -> int:
        return self.total - self.labelled


class Progress:
    def __init__(self, camera: Camera) -> None:
        rows = Improvement.objects.select_related("training", "held_out", "job").defer("job__checkpoint")
        self.camera = camera
        self.improvement = rows.filter(camera=camera).first() or Improvement(camera=camera)
        self.training, self.held_out = _tally(self.improvement.training), _tally(self.improvement.held_out)

    @cached_property
    def run(self) -> Run | None:
        return with_scores(Run.objects.for_listing()).filter(improvements=self.camera.pk).first()

    @cached_property
    def in_use(self) -> Model:
        return active_models(self.camera)[Role.COUNTER]

    @cached_property
    def before_and_after(self) -> tuple[Evaluation, Evaluation] | None:
        """The counter that was in use when the latest run was scored, and that run's model."""
        own, others = evaluations_of(self.run) if self.run else (None, [])
        counters = [one for one in others if Role.COUNTER in one.model.roles]
        return (counters[0], own) if own and counters else None

    @property
    def busy_with(self) -> Job | None:
        jobs = (self.improvement.job, self.run and self.run.job)
        return next((job for job in jobs if job and job.is_unfinished), None)

    @property
    def is_changing(self) -> bool:
        """Whether a job or an annotator may take it further at any moment."""
        return bool(self.busy_with) or any(one.accepted < one.total for one in (self.training, self.held_out))

    @property
    def unreviewed(self) -> int:
        return self.training.unreviewed + self.held_out.unreviewed

    @property
    def can_measure(self) -> bool:
        """Only all of the held-out frames will do, or the figures of two runs would not be comparable."""
        return self.held_out.total >= FEWEST_HELD_OUT and not self.held_out.waiting

    @property
    def can_train(self) -> bool:
        return self.can_measure and self.training.labelled > 0

    @property
    def step(self) -> str:
        """The one to do next: pick, label, train or activate; or done."""
        if not (self.training.total and self.held_out.total):
            return "pick"
        run, frames = self.run, Frame.objects.filter(dataset__in=self.improvement.datasets)
        if run and run.job and run.job.is_unfinished:
            return "train"
        if run and self.before_and_after and not frames.filter(added_at__gt=run.created_at).exists():
            return "done" if run.model == self.in_use else "activate"
        return "train" if self.can_train and not self.training.waiting else "label"


def _tally(dataset: Dataset | None) -> Tally:
    if dataset is None or dataset.hidden:
        return Tally(None)
    states = dict(dataset.frames.order_by().values_list("state").annotate(Count("pk")))
    return Tally(
        dataset,
        sum(states.values()),
        states.get(Frame.State.ACCEPTED, 0),
        states.get(Frame.State.SUBMITTED, 0),
    )
