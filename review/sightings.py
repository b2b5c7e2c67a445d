"""The incidents of one recording, at their times in it."""

from dataclasses import dataclass

from accounts.models import User
from footage.models import Recording
from inference.kinds import Kind, Severity
from inference.models import Account, Analysis, Incident
from review.incidents.models import standing

TONES: dict[str, str] = {Severity.NOTICE: "info", Severity.WARNING: "warning", Severity.CRITICAL: "danger"}


def tone(told: Account) -> str:
    """The class, and the colour token, of an incident's severity."""
    return "fault" if told.kind == Kind.FAULT else TONES[told.severity]


@dataclass(frozen=True)
class Sighting:
    title: str
    tone: str
    text: str
    start_s: float
    end_s: float
    incident: Incident | None


def sightings_in(recording: Recording, analysis: Analysis | None, user: User) -> list[Sighting]:
    """What its analysis found, and what people have added or judged there that no analysis finds."""
    findings = analysis.findings.select_related("incident__review", "incident__thumbnail") if analysis else ()
    found = [
        Sighting(each.get_kind_display(), tone(each), each.text, each.start_s, each.end_s, each.incident)
        for each in findings
    ]
    during = {
        "camera": recording.camera_id,
        "ends_at__gt": recording.starts_at,
        "starts_at__lt": recording.ends_at,
    }
    for each in standing(user).filter(analysis=None, **during).select_related("review", "thumbnail"):
        start_s, end_s = ((at - recording.starts_at).total_seconds() for at in (each.starts_at, each.ends_at))
        found.append(Sighting(each.get_kind_display(), tone(each), each.text, max(start_s, 0), end_s, each))
    return sorted(found, key=lambda each: each.start_s)
