"""A run's job: freeze, train, register, score. Started again, it passes over what is done."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from annotation.models import Dataset
from jobs.running import Running
from training.registry import evaluating, registering
from training.registry.models import Model
from training.runs.machine import choose_device, code_version
from training.runs.models import DIVERGED, MEMORY_ADVICE, Run
from training.runs.orders import checked_plan
from training.runs.parameters import parameters_of
from training.runs.recorder import Recorder
from training.snapshots.freezing import frozen
from training.snapshots.models import Entry, Part, Snapshot
from training.snapshots.selection import Selection
from vision.errors import BadInput
from vision.kinds.stored import Stored
from vision.kinds.table import kind_named
from vision.kinds.training import Diverged, Training

TRAINING_SHARE = 0.95
# torch, OpenCV and ONNX Runtime each have their own error for it, and some only their own words.
NO_MEMORY = re.compile(
    r"out of memory|allocate memory|(not enough|insufficient) memory|bad_alloc|signal: killed", re.I
)


def train(job: Running) -> None:
    run = Run.objects.filter(pk=job.args["run"]).first()
    if run is None:
        raise BadInput("This run has been deleted.")
    with _explained():
        if run.trained_at is None:
            _Trainer(job, run).make_model()
        shutil.rmtree(run.folder / "work", ignore_errors=True)
        _score(job, run)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Diverged as error:
        raise BadInput(str(error) if str(error).startswith(DIVERGED) else f"{DIVERGED}. {error}") from None
    except Exception as error:
        if isinstance(error, MemoryError) or (
            not isinstance(error, BadInput) and NO_MEMORY.search(str(error))
        ):
            raise BadInput(f"Training ran out of memory. {MEMORY_ADVICE}") from error
        raise


class _Trainer:
    def __init__(self, job: Running, run: Run) -> None:
        self.job, self.run, self.kind = job, run, kind_named(run.kind)
        self.selection = Selection(**run.selection)
        self.device, self.hardware = choose_device(run.device)
        self.parents = _parents_of(run)
        self.snapshot = run.snapshot or self._freeze()

    def make_model(self) -> None:
        run = self.run
        run.hardware, run.code_version = (
            _also(run.hardware, self.hardware),
            _also(run.code_version, code_version()),
        )
        with self.job.commit():
            run.save(update_fields=["hardware", "code_version"])
            self.job.log(f"Training on {self.hardware}.")
        entries = list(self.snapshot.entries.exclude(part=Part.TEST))
        for fold in range(len(run.folds), self.selection.folds):
            self._cross_validate(entries, fold)
        out = self._fit(entries, 0)
        with registering.kept(out, run.kind) as files, self.job.commit():
            run.model = registering.register(
                files,
                name=run.name,
                parameters=run.parameters,
                parents=list(self.parents.values()),
                checksums=[entry.checksum for entry in entries],
                cameras=self.snapshot.learned_cameras(),
                facts={
                    "seed": run.seed,
                    "device": run.hardware,
                    "code_version": run.code_version,
                    "datasets": run.dataset_names,
                },
                by=run.created_by,
                url=run.get_absolute_url(),
            )
            run.trained_at = timezone.now()
            run.save(update_fields=["model", "trained_at"])
            self.job.log(f"Registered as {run.model}.")

    def _freeze(self) -> Snapshot:
        run = self.run
        found = Dataset.objects.in_bulk([dataset["id"] for dataset in run.datasets])
        for dataset in run.datasets:
            if dataset["id"] not in found:
                raise BadInput(f"“{dataset['name']}” was deleted before the run began. Start another run.")
        datasets = [found[dataset["id"]] for dataset in run.datasets]
        plan = checked_plan(self.kind, run.parameters, datasets, self.selection)
        with frozen(plan) as save, self.job.commit():
            run.snapshot = snapshot = save()
            run.save(update_fields=["snapshot"])
            sizes = "{train:,} for training, {val:,} for validation, {test:,} for test".format(**plan.counts)
            for line in (f"Froze {plan.amount(len(plan.members))}: {sizes}.", *plan.notes):
                self.job.log(line)
        return snapshot

    def _cross_validate(self, entries: Sequence[Entry], fold: int) -> None:
        tests = [entry for entry in entries if entry.fold == fold]
        groups = {entry.group for entry in tests}
        others = [
            one for one in entries if (one.group not in groups if one.fold is None else one.fold != fold)
        ]
        self.job.log(f"Fold {fold + 1} of {self.selection.folds}: {len(tests):,} held out.")
        model = Stored("", self.run.kind, self._fit(others, fold + 1)).load()
        report = self.kind.evaluate(model, [entry.item() for entry in tests], lambda _: None)
        learned = set().union(
            *(parent.trained_on([one.checksum for one in tests]) for parent in self.parents.values())
        )
        scores = [asdict(score) for score in report.scores]
        self.run.folds.append(
            {"size": len(tests), "flagged": len(learned), "scores": scores, "facts": report.facts}
        )
        with self.job.commit():
            self.run.save(update_fields=["folds"])

    def _fit(self, entries: Sequence[Entry], fold: int) -> Path:
        run, rounds = self.run, self.selection.folds + 1
        work, out = (run.folder / "work" / f"{name}-{fold}" for name in ("checkpoints", "model"))
        cache = Path(settings.HOME, "cache", "training")
        shutil.rmtree(out, ignore_errors=True)
        for folder in (work, out, cache):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        start = TRAINING_SHARE * ((fold or rounds) - 1) / rounds
        recorder = Recorder(self.job, run, fold, (start, start + TRAINING_SHARE / rounds))
        named = parameters_of(self.kind).values()
        training = Training(
            train=[entry.item() for entry in entries if entry.part == Part.TRAIN],
            validation=[entry.item() for entry in entries if entry.part == Part.VALIDATION],
            out=out,
            work=work,
            cache=cache,
            seed=run.seed,
            device=self.device,
            models={name: parent.stored() for name, parent in self.parents.items()},
            files={
                one.name: run.file_of(one.name) for one in named if one.file and run.parameters.get(one.name)
            },
            progress=recorder.progress,
            log=self.job.log,
            plot=recorder.plot,
        )
        try:
            self.kind.train(training, self.kind.parameters(**run.parameters))
        finally:
            recorder.write()
        return out


def _parents_of(run: Run) -> dict[str, Model]:
    found = Model.objects.in_bulk(run.parents.values())
    for name, pk in run.parents.items():
        if pk not in found:
            raise BadInput(f"“{run.parameters[name]}”, which this run needs, was deleted. Start another run.")
    return {name: found[pk] for name, pk in run.parents.items()}


def _also(earlier: str, now: str) -> str:
    """A resumed run may meet another machine or release."""
    return earlier if now in earlier else ", then ".join(filter(None, [earlier, now]))


def _score(job: Running, run: Run) -> None:
    if not (run.model and run.snapshot and run.snapshot.counts[Part.TEST]):
        return
    half = (1 - TRAINING_SHARE) / 2
    own = evaluating.evaluate(
        job,
        run.model,
        run.snapshot,
        lambda share: job.progress(TRAINING_SHARE + half * share),
        by=run.created_by,
    )
    with job.commit():
        run.evaluations.add(own)
    if run.compare:
        rivals = evaluating.evaluate_rivals(job, run.model, run.snapshot, camera=run.camera)
        with job.commit():
            run.evaluations.add(*rivals)
