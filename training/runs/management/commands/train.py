import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import BaseCommand

from jobs.attending import attend, take_again
from jobs.models import Job
from jobs.submit import take
from training.runs.launching import launch
from training.runs.models import Run
from training.runs.orders import Order, order_from
from training.runs.parameters import as_key, parameter_named, parameters_of
from training.runs.results import cross_validation, evaluations_of
from training.snapshots.planning import datasets_named
from training.snapshots.selection import HoldOut
from vision.errors import BadInput
from vision.kinds.table import TABLE, kind_named


class Command(BaseCommand):
    help = "Trains a model now, and scores it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "kind",
            metavar="KIND",
            nargs="?",
            type=lambda text: as_key(text).replace("_", "-"),
            help=", ".join(TABLE),
        )
        add("--dataset", metavar="NAME", action="append", default=[], help="Repeat it to train on several.")
        add("--set", metavar="KEY=VALUE", action="append", default=[], help="A parameter, or preset=NAME.")
        add("--parameters", action="store_true", help="List the kind's parameters and presets.")
        add("--name", default="", help="For the model. By default it is the kind and a number.")
        add("--seed", type=int, default=0, metavar="N")
        add("--device", type=str.lower, choices=Run.Device.values, default="auto")
        add("--test-share", type=share, default=0.1, metavar="SHARE", help="Where none is marked for test.")
        add("--validation-share", type=share, default=0.1, metavar="SHARE", help="Of the rest, likewise.")
        add("--hold-out", type=str.lower, choices=HoldOut.values, default="auto", help="What is kept whole.")
        add("--folds", type=int, default=0, metavar="K", help="Cross-validate, in place of a test share.")
        add("--unreviewed", action="store_true", help="Also use labels that wait for review.")
        add("--model-labelled", action="store_true", help="Also train on a model's proposals.")
        add(
            "--no-compare",
            dest="compare",
            action="store_false",
            help="Do not score the model in use on the test part.",
        )
        add("--resume", type=int, metavar="RUN", help="Go on with a run that was stopped.")
        add("--log", action="store_true", help="Print the log to standard error, as on a terminal.")
        add("--json", action="store_true", help="Print the result as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["resume"] is not None:
            run = _resumed(options)
        elif not options["kind"]:
            raise BadInput(f"Name a kind of model: {', '.join(TABLE)}.")
        elif options["parameters"]:
            self.stdout.write("\n".join(_parameters(options["kind"])))
            return
        else:
            with ExitStack() as files:
                run = launch(_order(options, files), None, take)
        assert run.job
        shown = options["log"] or sys.stderr.isatty()
        job = attend(run.job, lambda line: print(line, file=sys.stderr, flush=True) if shown else None)
        run = Run.objects.for_listing().get(pk=run.pk)
        if job.state != Job.State.DONE:
            if job.message.startswith("Unexpected") and not shown:
                print(*job.log.values_list("text", flat=True), sep="\n", file=sys.stderr)
            raise BadInput(run.failure or f"{run} was stopped from elsewhere, and is now {job.state}.")
        result = _result(run)
        self.stdout.write(json.dumps(result) if options["json"] else "\n".join(_readable(result)))


def share(text: str) -> float:
    return float(text.removesuffix("%")) / 100 if text.endswith("%") else float(text)


def _resumed(options: dict[str, Any]) -> Run:
    if options["dataset"] or options["set"]:
        raise BadInput("A run is resumed as it was, so --resume takes no --dataset or --set.")
    run = Run.objects.filter(pk=options["resume"]).first()
    if run is None or run.job is None:
        raise BadInput(f"There is no run {options['resume']}.")
    take_again(run.job)
    return run


def _order(options: dict[str, Any], opened: ExitStack) -> Order:
    kind = kind_named(options["kind"])
    if not options["dataset"]:
        raise BadInput("Name a dataset to train on, with --dataset NAME.")
    preset, values, files = "", {}, {}
    for pair in options["set"]:
        key, equals, value = pair.partition("=")
        if not equals:
            raise BadInput(f"--set takes KEY=VALUE, not {pair!r}.")
        if as_key(key) == "preset":
            preset = value
        elif (parameter := parameter_named(kind, key)).file and value:
            try:
                files[parameter.name] = File(opened.enter_context(Path(value).expanduser().open("rb")))
            except OSError as error:
                raise BadInput(f"{parameter.name}: {value} cannot be read: {error.strerror}.") from None
        else:
            values[parameter.name] = value
    named = {"datasets": datasets_named(options["dataset"]), "preset": preset, "camera": None}
    return order_from(options | named, values, files)


def _parameters(name: str) -> Iterator[str]:
    kind = kind_named(name)
    yield f"{kind.title}: {kind.description}"
    for parameter in parameters_of(kind).values():
        expected = {"model": "a model's name, or active", "file": "a path"}.get(
            parameter.type, parameter.expected
        )
        yield f"  {parameter.name}={parameter.default} ({expected})\n      {parameter.help}"
    for key, preset in kind.presets.items():
        values = " ".join(f"{name}={value}" for name, value in preset.values.items())
        yield f"  preset={key} ({values})\n      {preset.description}"


def _result(run: Run) -> dict[str, Any]:
    assert run.snapshot
    own, others = evaluations_of(run)
    return {
        "model": run.model and run.model.name,
        "run": run.pk,
        "url": run.get_absolute_url(),
        "kind": run.kind,
        "parameters": run.parameters,
        "seed": run.seed,
        "device": run.hardware,
        "code_version": run.code_version,
        "counts": run.snapshot.counts,
        "notes": run.snapshot.notes,
        "scores": own.values if own else {},
        "flagged": own.flagged if own else 0,
        "compared": {other.model.name: other.values for other in others},
        "cross_validation": cross_validation(run),
        "folds": run.folds,
    }


def _readable(result: dict[str, Any]) -> Iterator[str]:
    yield "Trained {model} in run {run}, on {device}.".format(**result)
    yield "Training {train:,}, validation {val:,}, test {test:,}.".format(**result["counts"])
    yield from result["notes"]
    for key, value in result["scores"].items():
        rivals = "".join(
            f"; {name}: {has[key]:.4g}" for name, has in result["compared"].items() if key in has
        )
        yield f"  {key}: {value:.4g}{rivals}"
    for key, across in result["cross_validation"].items():
        yield f"  {key}: {across['mean']:.4g} ± {across['deviation']:.2g} across folds"
    if flagged := result["flagged"] + sum(fold["flagged"] for fold in result["folds"]):
        yield f"The scores may flatter it: a model that it was made from trained on {flagged:,} of the tests."
