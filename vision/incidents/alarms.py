"""Turns the signs of single samples into incidents, at every level of sensitivity side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from vision.incidents.incident import LEVELS, SEVERITIES, Incident, Sign


class Rule(NamedTuple):
    thresholds: Sequence[float]  # of strength, for each level
    holds_s: Sequence[float]  # above it, for each level, before the alarm
    quiet_s: float  # below it, before the incident is over
    described_by: Literal["first", "strongest", "latest"] = "strongest"
    charted: str = ""  # the series that is the strength itself, if there is one


@dataclass
class _Alarm:
    stirred: float
    seen: float
    held_s: float = 0.0  # rises while the sign is there, and falls while it is not
    open: Incident | None = None


@dataclass
class Alarms:
    stirring: dict[str, _Alarm] = field(default_factory=dict)

    @classmethod
    def restored(cls, state: dict[str, Any]) -> "Alarms":
        def incident(fields: dict[str, Any] | None) -> Incident | None:
            return replace(Incident(**fields), sign=Sign(**fields["sign"])) if fields else None

        saved = state["stirring"].items()
        return cls({key: _Alarm(**alarm | {"open": incident(alarm["open"])}) for key, alarm in saved})

    def step(
        self, t: float, step_s: float, signs: Sequence[Sign], rules: Mapping[str, Rule]
    ) -> list[Incident]:
        """The incidents that this sample raises or prolongs."""
        for key, alarm in list(self.stirring.items()):
            patience_s = rules[alarm.open.sign.kind].quiet_s if alarm.open else alarm.held_s
            if t - step_s - alarm.seen > patience_s - 1e-6:
                del self.stirring[key]
        found = []
        for sign in signs:
            rule = rules[sign.kind]
            for level, threshold, hold_s in zip(LEVELS, rule.thresholds, rule.holds_s, strict=True):
                if sign.strength < threshold:
                    continue
                alarm = self._stirred(level, sign, t, step_s)
                if alarm.open or alarm.held_s >= hold_s - 1e-6:
                    told = sign
                    if rule.charted:
                        told = replace(sign, signals={**sign.signals, rule.charted: threshold})
                    raised = Incident(level, alarm.stirred, t, t, sign.confidence, sign.severity, told)
                    alarm.open = _prolonged(alarm.open, raised, rule) if alarm.open else raised
                    found.append(alarm.open)
        return found

    def is_open(self, kind: str) -> bool:
        raised = (alarm.open for alarm in self.stirring.values() if alarm.open)
        return any(one.level == "normal" and one.sign.kind == kind for one in raised)

    def _stirred(self, level: str, sign: Sign, t: float, step_s: float) -> _Alarm:
        # A dispersal may turn from one variant into the other, but each fault is its own incident.
        key = f"{level} {sign.kind} {sign.variant if sign.kind == 'fault' else sign.zone}"
        since = t - step_s if sign.since is None else sign.since
        alarm = self.stirring.setdefault(key, _Alarm(max(since, 0), t - step_s, t - step_s - since))
        alarm.held_s += step_s - max(t - step_s - alarm.seen, 0)
        alarm.seen = t
        return alarm


def _prolonged(incident: Incident, latest: Incident, rule: Rule) -> Incident:
    stronger = latest.sign.strength > incident.sign.strength
    retold = rule.described_by == "latest" or (rule.described_by == "strongest" and stronger)
    return replace(
        incident,
        end=latest.end,
        confidence=max(incident.confidence, latest.confidence),
        severity=max(incident.severity, latest.severity, key=SEVERITIES.index),
        sign=latest.sign if retold else incident.sign,
    )
