"""A short text of an incident or a day. Each sentence is measured, or a person has vouched for it."""

from collections.abc import Iterator

from inference.captioning.models import Caption
from inference.captioning.shown import accepted_captions
from inference.kinds import rank
from inference.models import Incident
from review.incidents.models import Verdict, review_of
from review.reports import words
from review.reports.periods import Period

MAX_INCIDENTS, MAX_CAMERAS = 12, 5
STANDING = {
    Verdict.CONFIRMED.value: "Confirmed by a manager.",
    Verdict.FALSE_ALARM.value: "A manager marked this as a false alarm.",
    "": "Not yet reviewed.",
}


def incident_bulletin(incident: Incident) -> str:
    camera = incident.camera
    heading = f"{incident.get_kind_display()} at {camera}, {camera.site}"
    if incident.analysis is None or incident.analysis.time_known:
        day = incident.starts_at.astimezone(camera.site.zone)
        heading += f", {day:%A} {day.day} {day:%B %Y}"
    lines = ["This camera is simulated."] if camera.simulated else []
    lines += _account(incident, accepted_captions([incident]).get(incident.pk))
    return f"{heading}\n\n" + "\n".join(lines) + "\n"


def period_bulletin(period: Period) -> str:
    paragraphs = [
        [f"{period.site}, {period.title}"],
        [*_crowds(period), *period.cautions],
        _incidents(period),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _account(incident: Incident, caption: Caption | None) -> Iterator[str]:
    withdrawn = " The latest analysis no longer finds it." if incident.withdrawn else ""
    yield f"{incident.text} {STANDING[review_of(incident).verdict]}{withdrawn}"
    if caption:
        yield f"Caption: “{caption.text}” ({caption.credit})"


def _crowds(period: Period) -> Iterator[str]:
    measured = period.busiest_first
    if not measured:
        yield "No footage was analysed, so there are no figures."
        return
    for one in measured[:MAX_CAMERAS]:
        peak = words.counted(one.whole.peak or 0, "person", "people")
        crowded_s = sum(level.seconds for level in one.whole.levels if level.column == "crowded_s")
        crowded = f" It was crowded for {words.length(crowded_s)}." if crowded_s else ""
        flows = "".join(f" {flow}." for flow in words.flows(one.whole.flows))
        yield f"{one.camera} was busiest at {one.peak_time}, with about {peak} in view.{crowded}{flows}"
    if len(measured) > MAX_CAMERAS:
        yield f"{words.counted(len(measured) - MAX_CAMERAS, 'other camera')} had lower peaks."
    if (share := words.percent(period.measured_share)) != "100%":
        yield f"The figures cover {share} of the time. Nothing is known of the rest."


def _incidents(period: Period) -> list[str]:
    real = list(period.incidents.exclude(review__verdict=Verdict.FALSE_ALARM))
    told = sorted(real, key=lambda incident: -rank(incident.severity))[:MAX_INCIDENTS]
    captions = accepted_captions(told)
    false_alarms = period.tally[Verdict.FALSE_ALARM]
    beside = f", apart from {words.counted(false_alarms, 'false alarm')}" if false_alarms else ""
    if not real:
        return [f"No incident was recorded{beside}."]
    lines = [f"{words.counted(len(real), 'incident')}{beside}:"]
    for incident in sorted(told, key=lambda incident: incident.starts_at):
        day = f"{incident.starts_at.astimezone(period.zone):%A}: " if period.length == "week" else ""
        lines.append(f"- {day}" + " ".join(_account(incident, captions.get(incident.pk))))
    if len(real) > len(told):
        lines.append(f"And {len(real) - len(told):,} more, none of them more severe.")
    return lines
