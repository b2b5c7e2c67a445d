"""Reading datasets and deciding each row's part. Nothing is written."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pkgutil import resolve_name

from annotation.models import Dataset
from annotation.rows import Row
from footage.names import name_key, tidy
from training.snapshots.materials import MATERIALS
from training.snapshots.members import Member
from training.snapshots.models import Part
from training.snapshots.selection import Selection
from training.snapshots.splitting import UNIT_OF, assign_folds, grouped, set_aside
from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.roles import Material

NAMES_SHOWN = 10
PROBED = 200


@dataclass
class Plan:
    material: Material
    datasets: Sequence[Dataset]
    members: list[Member] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        return {part: len(self.of(part)) for part in Part.values}

    def of(self, *parts: str) -> list[Member]:
        return [member for member in self.members if member.part in parts]

    def items(self, part: str) -> list[Item]:
        return [member.item() for member in self.of(part)]

    def amount(self, count: int) -> str:
        return MATERIALS[self.material].amount(count)

    def leave_out(self, members: Iterable[Member], why: str) -> None:
        if gone := set(members):
            self.members = [member for member in self.members if member not in gone]
            self.notes.append(f"Left out: {self.amount(len(gone))} {why}.")


def datasets_named(names: Iterable[str]) -> list[Dataset]:
    found = []
    for key, name in {name_key(name): name for name in names}.items():
        if (dataset := Dataset.objects.filter(key=key).first()) is None:
            known = ", ".join(Dataset.objects.values_list("name", flat=True)[:NAMES_SHOWN])
            advice = f"There are: {known}." if known else "Make one with import_labels, or in the portal."
            raise BadInput(f"There is no dataset named “{tidy(name)}”. {advice}")
        found.append(dataset)
    return found


def plan(datasets: Sequence[Dataset], material: Material, selection: Selection) -> Plan:
    made = Plan(material, datasets)
    for dataset in datasets:
        _add(made, dataset, _rows(dataset, material), selection)
    if selection.whole:
        made.leave_out(_model_labelled(made.members), "with a model's labels, which never score a model")
        for member in made.members:
            member.part = Part.TEST.value
    else:
        _split(made, selection)
    return made


def probe(datasets: Sequence[Dataset], material: Material, selection: Selection) -> None:
    """Refuses a dataset that plainly has nothing to use, in a time that does not grow with it."""
    for dataset in datasets:
        if len(first := list(islice(_rows(dataset, material), PROBED))) < PROBED:
            _add(Plan(material, datasets), dataset, first, selection)


def _rows(dataset: Dataset, material: Material) -> Iterator[Row]:
    dataset.check_holds(MATERIALS[material].holds)
    rows_of: Callable[[Dataset], Iterator[Row]] = resolve_name(MATERIALS[material].rows)
    return rows_of(dataset)


def _add(made: Plan, dataset: Dataset, rows: Iterable[Row], selection: Selection) -> None:
    unused: Counter[str] = Counter()
    before, words = len(made.members), MATERIALS[made.material]
    for row in rows:
        if why := _why_unused(row, selection):
            unused[why] += 1
        else:
            made.members.append(Member(row, dataset.name))
    left_out = [f"{made.amount(count)} {why}" for why, count in unused.items()]
    if len(made.members) == before:
        cause = f"It has only {' and '.join(left_out)}." if unused else words.advice
        raise BadInput(f"“{dataset}” has no {words.wanted} to use. {cause}")
    made.notes += [f"Left out of “{dataset}”: {text}." for text in left_out]


def _why_unused(row: Row, selection: Selection) -> str:
    if row.standing == "unreviewed" and not selection.unreviewed:
        return "waiting for review (have them accepted, or ask for unreviewed labels too)"
    if row.standing == "model" and not selection.model_labelled:
        return "with a model's proposals (have them labelled, or ask for model-labelled ones too)"
    return row.fault and f"that cannot be used, as {row.fault}"


def _split(made: Plan, selection: Selection) -> None:
    from training.snapshots import leaks

    for member in made.members:
        member.part = member.row.split if member.row.split in (Part.VALIDATION, Part.TEST) else ""
    scored = made.of(Part.VALIDATION, Part.TEST)
    made.leave_out(_model_labelled(scored), "marked for validation or test, but labelled by a model")
    for dataset, members in grouped(made.of(Part.TEST), lambda member: member.dataset).items():
        made.notes.append(f"Test: {made.amount(len(members))} that “{dataset}” marks as such.")
    if made.material == Material.PEOPLE:
        made.leave_out(leaks.reserved(made.of("", Part.VALIDATION)), "held out to measure a camera")

    if not selection.folds:
        _hold_out_tests(made, selection)
    for pool in _pools(made, Part.VALIDATION, pooled=False):
        _hold_out(made, pool, Part.VALIDATION, selection.validation_share, "auto")
    for member in made.of(""):
        member.part = Part.TRAIN.value

    for part, learners in ((Part.TEST, (Part.TRAIN, Part.VALIDATION)), (Part.VALIDATION, (Part.TRAIN,))):
        twins = leaks.copies(made.of(*learners), made.of(part))
        pairs = [f"{one.row.name} = {other.row.name}" for one, other in twins.items()]
        named = "; ".join(pairs[:NAMES_SHOWN]) + ("; and more" if len(pairs) > NAMES_SHOWN else "")
        made.leave_out(twins, f"with the same content as one in the {part.label.lower()} part ({named})")
    if selection.folds:
        _fold(made, selection)


def _hold_out_tests(made: Plan, selection: Selection) -> None:
    pools = _pools(made, Part.TEST, pooled=selection.hold_out in UNIT_OF)
    unmarked = [[member for member in pool if not member.row.split] for pool in pools]
    for pool in unmarked:
        _hold_out(made, pool, Part.TEST, selection.test_share, selection.hold_out)
    if not made.of(Part.TEST):
        # Everything is marked for training, and a model that was never scored is of little use.
        for pool in pools:
            _hold_out(made, pool, Part.TEST, selection.test_share, selection.hold_out)


def _pools(made: Plan, part: Part, pooled: bool) -> list[list[Member]]:
    """Where the part may come from: each dataset that has none, so that it is split alike in any company."""
    settled = {member.dataset for member in made.of(part)}
    free = [one for one in made.of("") if one.dataset not in settled and one.row.standing != "model"]
    return [free] if pooled else list(grouped(free, lambda member: member.dataset).values())


def _hold_out(made: Plan, pool: Sequence[Member], part: Part, share: float, by: str) -> None:
    from training.snapshots import leaks

    present = set(made.members)
    pool = [member for member in pool if member in present]
    chosen, how = set_aside(pool, share, by)
    if not chosen:
        return
    for member in chosen:
        member.part = part.value
    names = ", ".join(f"“{name}”" for name in grouped(chosen, lambda member: member.dataset))
    made.notes.append(f"{part.label}: {made.amount(len(chosen))} of {names}, as {how}.")
    # Only a model's labels and other datasets can have more of that footage.
    others = list(set(made.of("")) - set(pool))
    rest = [member for member in pool if not member.part]
    why = f"from the same footage as that {part.label.lower()} part"
    made.leave_out(leaks.neighbours(others, chosen, rest), why)


def _fold(made: Plan, selection: Selection) -> None:
    learned = [member for member in made.of(Part.TRAIN, Part.VALIDATION) if member.row.standing != "model"]
    repeats = grouped(learned, lambda member: member.checksum).values()
    made.leave_out((member for same in repeats for member in same[1:]), "repeating another")
    how = assign_folds([same[0] for same in repeats], selection.folds, selection.hold_out)
    made.notes.append(f"Cross-validation: {selection.folds} folds of {how}.")


def _model_labelled(members: Iterable[Member]) -> list[Member]:
    return [member for member in members if member.row.standing == "model"]
