"""The items on which models are scored."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import orjson
from django.db import transaction
from django.db.models import ProtectedError

from annotation.models import Dataset
from training.registry.models import MARK_DIGITS, Evaluation, Model
from training.snapshots import freezing, planning
from training.snapshots.materials import MATERIALS
from training.snapshots.models import Part, Snapshot
from training.snapshots.selection import Selection
from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.roles import Material
from vision.kinds.table import kind_named


@dataclass(frozen=True)
class TestSet:
    __test__ = False  # for pytest, which goes by the name

    snapshot: Snapshot
    title: str
    left_out: frozenset[str] = field(default_factory=frozenset)

    @cached_property
    def items(self) -> list[Item]:
        return [item for item in self.snapshot.items(Part.TEST) if item.checksum not in self.left_out]

    def unseen_by(self, models: Sequence[Model]) -> "TestSet":
        seen = seen_by(models, self.items)
        if not seen:
            return self
        if all(item.checksum in seen for item in self.items):
            raise BadInput(_nothing_unseen(models, self.title))
        return replace(self, title=_less(self.title, len(seen), models), left_out=self.left_out | seen)


def of_snapshot(snapshot: Snapshot) -> TestSet:
    return TestSet(snapshot, f"the test part of {snapshot}")


def of_evaluation(evaluation: Evaluation) -> TestSet:
    return TestSet(evaluation.snapshot, evaluation.test_set, frozenset(evaluation.left_out))


def of_datasets(
    datasets: Sequence[Dataset],
    models: Sequence[Model],
    commit: Callable[[], AbstractContextManager[object]],
    whole: bool = False,
    unseen: bool = False,
) -> TestSet:
    """The rows marked for test. Where none are, all those that the models have not trained on."""
    plan = planning.plan(datasets, material_of(models), Selection(whole=True))
    marked = {member.dataset for member in plan.members if member.row.split == Part.TEST and not whole}
    plan.members = [one for one in plan.members if one.row.split == Part.TEST or one.dataset not in marked]
    title = " and ".join(f"{'the test split' if one.name in marked else 'all'} of {one}" for one in datasets)
    seen = seen_by(models, plan.items(Part.TEST))
    fresh = [
        member
        for member in plan.members
        if member.checksum not in seen or (not unseen and (whole or member.dataset in marked))
    ]
    if unseen and not fresh:
        raise BadInput(_nothing_unseen(models, title))
    if 0 < len(fresh) < len(plan.members):
        title, plan.members = _less(title, len(plan.members) - len(fresh), models), fresh
    for earlier in Evaluation.objects.filter(test_key=key_of(plan.items(Part.TEST)))[:1]:
        if {one["id"] for one in earlier.snapshot.datasets} == {dataset.pk for dataset in datasets}:
            return replace(of_evaluation(earlier), title=title)
    return TestSet(freezing.freeze(plan, commit), title)


def material_of(models: Sequence[Model]) -> Material:
    first, *others = models
    material = kind_named(first.kind).material
    for other in others:
        if (its := kind_named(other.kind).material) != material:
            raise BadInput(
                f"{first} is scored on {MATERIALS[material].wanted} and {other} on {MATERIALS[its].wanted},"
                " so they cannot be compared. Choose models of one role."
            )
    return material


def seen_by(models: Sequence[Model], items: Sequence[Item]) -> set[str]:
    marks = set().union(*(model.marks() for model in models))
    return {item.checksum for item in items if item.checksum[:MARK_DIGITS] in marks}


def key_of(items: Iterable[Item]) -> str:
    labelled = (orjson.dumps([item.checksum, item.label], option=orjson.OPT_SORT_KEYS) for item in items)
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(one).digest() for one in labelled))).hexdigest()


def discard_if_unused(snapshot: Snapshot) -> None:
    with suppress(ProtectedError), transaction.atomic():
        freezing.discard(snapshot)


def _less(title: str, count: int, models: Sequence[Model]) -> str:
    return f"{title}, less the {count:,} that {' or '.join(map(str, models))} trained on"


def _nothing_unseen(models: Sequence[Model], title: str) -> str:
    names = " or ".join(map(str, models))
    return f"Nothing in {title} is new: {names} trained on all of it. Choose another dataset."
