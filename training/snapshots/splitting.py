"""Setting rows aside so that neighbours stay together. No seed is involved: equal rows give equal parts."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from training.snapshots.members import Member
from training.snapshots.selection import HoldOut
from vision.errors import BadInput

Key = TypeVar("Key", bound=Hashable)
Unit = list[Member]

FEWEST_ROWS = 3  # to set any aside
FEWEST_SOURCES = 4  # for whole ones to be set aside unasked
UNIT_OF: dict[str, Callable[[Member], str]] = {
    HoldOut.RECORDING: lambda member: member.footage,
    HoldOut.CAMERA: lambda member: member.row.camera and f"{member.row.site}/{member.row.camera}",
    HoldOut.SITE: lambda member: member.row.site,
}


class Aside(NamedTuple):
    members: list[Member]
    how: str


def set_aside(members: Sequence[Member], share: float, by: str = HoldOut.AUTO) -> Aside:
    if not share or len(members) < FEWEST_ROWS:
        return Aside([], "")
    if by in UNIT_OF:
        units = _units(members, by, fewest=2)
        return Aside(_whole(units, share) or min(units, key=len), f"whole {by}s")
    sources = list(grouped(members, lambda member: member.source).values())
    if by == HoldOut.AUTO and len(sources) >= FEWEST_SOURCES:
        chosen = _whole(sources, share)
        if len(chosen) >= share * len(members) / 2:
            return Aside(chosen, "whole sources")
    return Aside(_last_blocks(members, share), "the last block of each source")


def assign_folds(members: Sequence[Member], folds: int, by: str) -> str:
    """Gives each member a fold, and says how."""
    sources = list(grouped(members, lambda member: member.source).values())
    if by in UNIT_OF:
        units, how = _units(members, by, fewest=folds), f"whole {by}s"
    elif by == HoldOut.AUTO and len(sources) >= folds:
        units, how = sources, "whole sources"
    else:
        cuts = [[len(source) * fold // folds for fold in range(folds + 1)] for source in sources]
        blocks = [
            rows[at[n] : at[n + 1]] for rows, at in zip(sources, cuts, strict=True) for n in range(folds)
        ]
        units, how = [block for block in blocks if block], "blocks of time"
    if len(units) < folds:
        raise BadInput(f"{len(members):,} rows are too few for {folds} folds.")
    held: list[Counter[str]] = [Counter() for _ in range(folds)]
    for unit in sorted(_shuffled(units), key=len, reverse=True):
        strata = Counter(member.row.stratum for member in unit)
        crowding = [(sum(has[name] * n for name, n in strata.items()), has.total()) for has in held]
        fold = crowding.index(min(crowding))
        held[fold] += strata
        for member in unit:
            member.fold = fold
    return how


def grouped(members: Iterable[Member], key: Callable[[Member], Key]) -> dict[Key, Unit]:
    groups = defaultdict(list)
    for member in members:
        groups[key(member)].append(member)
    return groups


def _units(members: Sequence[Member], by: str, fewest: int) -> list[Unit]:
    units = grouped(members, UNIT_OF[by])
    if unknown := units.get(""):
        raise BadInput(
            f"Holding out by {by} needs the {by} of everything, but {len(unknown):,} of {len(members):,}"
            f" have none, such as “{unknown[0].row.name}”. Fill that in, or hold out another way."
        )
    if len(units) < fewest:
        raise BadInput(
            f"Holding out by {by} needs {fewest} {by}s or more, and these labels come from {len(units)}."
            " Add another, or hold out by time."
        )
    return list(units.values())


def _shuffled(units: Iterable[Unit]) -> list[Unit]:
    """In an order that new sources do not disturb, so a growing dataset keeps most of its test part."""
    return sorted(units, key=lambda unit: hashlib.sha256(unit[0].source.rpartition("/")[2].encode()).digest())


def _whole(units: Sequence[Unit], share: float) -> list[Member]:
    """Takes each unit that brings the classes' counts nearer to their shares."""
    totals = Counter(member.row.stratum for unit in units for member in unit)
    wanted = {name: _quota(total, share) for name, total in totals.items()}
    chosen = []
    for unit in _shuffled(units):
        strata = Counter(member.row.stratum for member in unit)
        if sum(abs(wanted[name] - n) - abs(wanted[name]) for name, n in strata.items()) < 0:
            chosen += unit
            for name, n in strata.items():
                wanted[name] -= n
    return chosen


def _last_blocks(members: Sequence[Member], share: float) -> list[Member]:
    chosen = []
    for stratum in grouped(members, lambda member: member.row.stratum).values():
        quota, seen, taken = _quota(len(stratum), share), 0, 0
        for source in grouped(stratum, lambda member: member.source).values():
            seen += len(source)
            due = round(quota * seen / len(stratum)) - taken
            chosen += source[len(source) - due :]
            taken += due
    return chosen


def _quota(total: int, share: float) -> int:
    return max(1, round(total * share)) if total >= FEWEST_ROWS else 0
