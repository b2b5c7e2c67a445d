"""Verdicts, assignments, notes and undoing them. An incident's review always follows from its history."""

import unicodedata
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import audit
from accounts.models import User
from annotation.clips.verdicts import label_incident
from inference.incidents import add_by_hand
from inference.kinds import Kind
from inference.models import Incident
from review.incidents.anchors import anchor
from review.incidents.models import Entry, Review, Verdict
from vision.errors import BadInput

Action = Entry.Action
IS_A_FIGHT: dict[str, bool] = {Verdict.CONFIRMED: True, Verdict.FALSE_ALARM: False}


class Conflict(BadInput):
    """Someone else got there first."""


@transaction.atomic
def decide(incident: Incident, by: User, revision: int | None = None, **wanted: Any) -> None:
    """Sets `verdict`, `assignee` or both. `revision` is the one that the person was looking at."""
    review = _locked(incident)
    for field, action in (("verdict", Action.VERDICT), ("assignee", Action.ASSIGNMENT)):
        if field not in wanted or wanted[field] == getattr(review, field):
            continue
        latest = _live(incident, action).last()
        if latest and latest.by != by and revision != review.revision:
            raise Conflict(f"{latest.by} got there first: {latest}. Look again before you change that.")
        text = incident.text if action == Action.VERDICT else ""
        entry = incident.history.create(by=by, action=action, text=text, **{field: wanted[field]})
        audit.record(
            by, "judged incident" if field == "verdict" else "assigned incident", incident, step=str(entry)
        )
    _settle(incident, review, by)


@transaction.atomic
def add_incident(by: User, **described: Any) -> Incident:
    """One that a person saw and the analysis did not, and so confirmed from the start."""
    incident = add_by_hand(by=by, **described)
    anchor(incident)
    incident.history.create(by=by, action=Action.ADDED)
    decide(incident, by, verdict=Verdict.CONFIRMED)
    return incident


@transaction.atomic
def add_note(incident: Incident, by: User, text: str) -> None:
    review = _locked(incident)
    entry = incident.history.create(by=by, action=Action.NOTE, text=unicodedata.normalize("NFC", text))
    audit.record(by, "noted on incident", incident, note=entry.text)
    _settle(incident, review, by)


@transaction.atomic
def undo(incident: Incident, by: User) -> None:
    """Takes back the person's latest step."""
    review = _locked(incident)
    entry = _live(incident, Action.VERDICT, Action.ASSIGNMENT, Action.NOTE).filter(by=by).last()
    if entry is None:
        raise BadInput("You have nothing to undo on this incident.")
    later = _live(incident, entry.action).filter(pk__gt=entry.pk).last()
    if later and entry.action != Action.NOTE:
        raise Conflict(f"{later.by} has changed it since: {later}.")
    entry.undone_at = timezone.now()
    entry.save(update_fields=["undone_at"])
    audit.record(by, "undid step on incident", incident, step=str(entry))
    _settle(incident, review, by)


def _locked(incident: Incident) -> Review:
    list(Incident.objects.filter(pk=incident.pk).select_for_update().values_list("pk"))
    return Review.objects.filter(incident=incident).first() or Review(incident_id=incident.pk)


def _live(incident: Incident, *actions: str) -> QuerySet[Entry]:
    return incident.history.filter(action__in=actions, undone_at=None)


def _settle(incident: Incident, review: Review, by: User) -> None:
    if not incident.history.exists():
        return
    former_verdict, former_assignee = review.verdict, review.assignee_id
    judged, assigned = _live(incident, Action.VERDICT).last(), _live(incident, Action.ASSIGNMENT).last()
    review.verdict, review.judged_by, review.judged_at = (
        (judged.verdict, judged.by, judged.at) if judged and judged.verdict else ("", None, None)
    )
    review.assignee = assigned.assignee if assigned else None
    review.revision += (review.verdict, review.assignee_id) != (former_verdict, former_assignee)
    review.save()
    if incident.kind == Kind.FIGHT and review.verdict != former_verdict:
        label_incident(incident, IS_A_FIGHT.get(review.verdict), by)
