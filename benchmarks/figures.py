"""Prints measured figures beside their targets."""

import sys
from collections.abc import Iterable
from typing import NamedTuple, NoReturn


class Figure(NamedTuple):
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def target(self) -> str:
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        return ", ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)

    @property
    def met(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )


def report(figures: Iterable[Figure]) -> NoReturn:
    """Prints each figure as it comes, and exits with 1 if any misses its target."""
    missed = False
    for figure in figures:
        missed |= not figure.met
        verdict = "" if figure.met else "  MISSED"
        print(f"{figure.name:<68}{figure.value:>9.4g}  {figure.target}{verdict}", flush=True)
    sys.exit(missed)
