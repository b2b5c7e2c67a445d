"""An incident in one sentence, from its measurements alone."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from inference.kinds import Kind, Variant

Facts = dict[str, Any]

WAYS: dict[str, str] = {Variant.SCATTERING: "scattered", Variant.ONE_WAY: "ran the same way"}
FAULTS: dict[str, str] = {
    Variant.FROZEN: "the picture was frozen",
    Variant.BLACK: "the picture was black",
    Variant.COVERED: "the view was covered or had no detail",
    Variant.NO_SIGNAL: "there was no signal",
}


def sentence(kind: str, variant: str, facts: Facts, seconds: float, camera: str, when: str) -> str:
    opening = f"{Kind(kind).label} at {camera}, {when}"
    if "note" in facts:
        return f"{opening}: {facts['note']}" if facts["note"] else f"{opening}."
    return f"{opening}: {ACCOUNTS[kind](variant, facts, _length(seconds))}."


def into_recording(t: float) -> str:
    return f"{str(timedelta(seconds=int(t))).removeprefix('0:')} into the recording"


def _length(seconds: float) -> str:
    if seconds < 120:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _people(count: float) -> str:
    return "1 person" if round(count) == 1 else f"{round(count)} people"


def _dispersal(variant: str, facts: Facts, length: str) -> str:
    before, after = round(facts["count_before"]), round(facts["count_after"])
    change = f"fell to {after} in {length}" if after < before else f"was {after} after {length}"
    runners = facts.get("runners", before)
    who = f"{round(runners)} of {before} people" if runners < 0.75 * before else _people(before)
    return f"about {who} {WAYS.get(variant, 'ran')}, and the count {change}"


def _fight(variant: str, facts: Facts, length: str) -> str:
    in_view = f", with about {_people(facts['peak'])} in view" if facts["peak"] >= 1.5 else ""
    return f"movement like fighting lasted {length}{in_view}"


def _crowding(variant: str, facts: Facts, length: str) -> str:
    density = (
        f" ({facts['per_m2']:.1f} a square metre, Fruin level {facts['fruin']})" if "fruin" in facts else ""
    )
    return (
        f"{facts['zone']} was over its limit of {_people(facts['limit'])} for {length}, "
        f"with up to {round(facts['peak'])}{density}"
    )


def _crowding_ahead(variant: str, facts: Facts, length: str) -> str:
    return (
        f"{facts['zone']} held about {_people(facts['count'])} and was gaining {round(facts['per_minute'])} "
        f"a minute, which would reach its limit of {round(facts['limit'])} in {_length(facts['in_s'])}"
    )


def _unusual_crowd(variant: str, facts: Facts, length: str) -> str:
    basis = "usual at this time of day" if facts["by_hour"] else "seen earlier"
    return (
        f"up to {_people(facts['peak'])} were in view over {length}, "
        f"against about {round(facts['usual'])} {basis}"
    )


def _standstill(variant: str, facts: Facts, length: str) -> str:
    return f"a dense crowd of about {_people(facts['peak'])} hardly moved for {length}"


def _fault(variant: str, facts: Facts, length: str) -> str:
    if variant == Variant.MOVED:
        return "the view changed and stayed so, and its lines and zones may no longer fit"
    return f"{FAULTS[variant]} for {length}, so nobody could be counted"


ACCOUNTS: dict[str, Callable[[str, Facts, str], str]] = {
    Kind.DISPERSAL: _dispersal,
    Kind.FIGHT: _fight,
    Kind.CROWDING: _crowding,
    Kind.CROWDING_AHEAD: _crowding_ahead,
    Kind.UNUSUAL_CROWD: _unusual_crowd,
    Kind.STANDSTILL: _standstill,
    Kind.FAULT: _fault,
}
