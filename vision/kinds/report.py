"""How a model did on a test set, in one form for every kind, so that pages and commands need know none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from vision.kinds.roles import Role


@dataclass(frozen=True)
class Score:
    key: str
    title: str
    value: float
    better: Literal["lower", "higher", "neither"]
    unit: str = ""  # "%" shows a share from 0 to 1 as a percentage
    decides: Role | None = None  # two models of this role are ranked by it


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | float | None]]


@dataclass(frozen=True)
class Curve:
    key: str
    title: str
    x: str
    y: str
    points: Sequence[Sequence[float]]  # at most a few hundred


@dataclass(frozen=True)
class Case:
    """One item for the gallery. Its detail is drawn by the template of its material."""

    item: int
    text: str
    detail: dict[str, Any]


@dataclass(frozen=True)
class Report:
    """Its numbers are finite: what cannot be measured on a set is left out."""

    scores: Sequence[Score]
    tables: Sequence[Table] = ()
    curves: Sequence[Curve] = ()
    cases: Sequence[Case] = ()  # the worst first, and at most a few dozen
    facts: dict[str, Any] = field(default_factory=dict)  # for programs, such as the errors by crowd level
