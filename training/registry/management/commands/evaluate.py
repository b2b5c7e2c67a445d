import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from training.registry.catalogue import model_named
from training.registry.evaluating import evaluate_now
from training.registry.results import readable
from training.registry.serializers import EvaluationReportSerializer
from training.snapshots.planning import datasets_named


class Command(BaseCommand):
    help = (
        "Scores a model on a dataset.\n"
        "It takes the test split. Where there is none, it takes all that the model has not trained on."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", metavar="MODEL", help="Its name in the registry.")
        parser.add_argument(
            "--dataset", metavar="NAME", required=True, action="append", help="Repeat it to pool several."
        )
        parser.add_argument("--whole", action="store_true", help="Score all of it, whatever its splits.")
        parser.add_argument("--unseen", action="store_true", help="Leave out what the model trained on.")
        parser.add_argument("--json", action="store_true", help="Print the report as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        model, datasets = model_named(options["model"]), datasets_named(options["dataset"])
        evaluation = evaluate_now(model, datasets, options["whole"], options["unseen"])
        if options["json"]:
            self.stdout.write(json.dumps(EvaluationReportSerializer(evaluation).data))
        else:
            self.stdout.write("\n".join(readable(evaluation)))
