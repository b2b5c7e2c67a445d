from collections.abc import Callable, Sequence
from typing import Any

from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.kind import Kind, P
from vision.kinds.report import Report
from vision.kinds.roles import Material


class PeopleKind(Kind[P]):
    """A counter or a detector. All are scored alike."""

    material = Material.PEOPLE

    def check(self, train: Sequence[Item], parameters: P) -> None:
        if not any(item.label["labels"]["people"] for item in train):
            raise BadInput("No training frame has a person in it. Label some with boxes or head points.")

    def evaluate(self, model: Any, items: Sequence[Item], progress: Callable[[float], None]) -> Report:
        from vision.counting.evaluation import evaluate

        return evaluate(model, items, progress)
