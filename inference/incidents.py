"""Keeps the lasting incidents in step with what the current analyses have found."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import audit
from accounts.models import User
from footage.models import Camera
from inference.kinds import Kind, Severity, rank
from inference.models import Candidate, Finding, Incident, Outbox
from inference.series import signals_of
from inference.signals import incident_raised
from vision.errors import BadInput

__all__ = ["add_by_hand", "drop", "follow", "link", "retell", "settle", "signals_of"]

# A finding that is still open may not yet reach the incident that an earlier analysis found a moment later.
SLACK = timedelta(seconds=2)
LONGEST_BY_HAND = timedelta(hours=24)
MAX_NOTE = 500


def link(finding: Finding, keep: Incident | None = None, *, recomputed: bool = False) -> None:
    """Gives a finding the incident of its kind that it overlaps, or else `keep`, or else a new one."""
    if finding.incident is None:
        free = _overlapped(finding)
        if keep:
            free = free.filter(analysis__isnull=False).exclude(pk=keep.pk)
        finding.incident = free.first() or keep or _describe(Incident(), [finding], recomputed)
        finding.save(update_fields=["incident"])
    settle([finding.incident], recomputed=recomputed)


def _overlapped(finding: Finding) -> QuerySet[Incident]:
    analysis, (start, end) = finding.analysis, finding.span
    alike = Incident.objects.filter(
        camera=analysis.camera_id, kind=finding.kind, zone=finding.zone_id, added_by=None
    )
    if finding.kind == Kind.FAULT:
        alike = alike.filter(variant=finding.variant)
    taken = analysis.findings.filter(revision=finding.revision, incident__isnull=False).values("incident")
    overlapping = alike.filter(starts_at__lte=end + SLACK, ends_at__gte=start - SLACK)
    return overlapping.exclude(pk__in=taken).order_by("starts_at", "pk")


def drop(findings: QuerySet[Finding]) -> None:
    incidents = list(Incident.objects.filter(findings__in=findings))
    findings.delete()
    settle(incidents)


def settle(incidents: Iterable[Incident], *, recomputed: bool = True) -> None:
    """Takes each incident's figures from its current findings. One with none is withdrawn."""
    for incident in incidents:
        found = incident.findings.filter(analysis__current=True).select_related("analysis")
        found = found.defer("analysis__checkpoint", "analysis__summary", "analysis__scene")
        if newest := {finding.analysis_id: finding for finding in found.order_by("revision", "pk")}:
            _describe(incident, list(newest.values()), recomputed)
        else:
            Incident.objects.filter(pk=incident.pk).update(analysis=None, recomputed_at=timezone.now())


def follow(moved: QuerySet[Finding]) -> None:
    """After findings have moved in time. An incident goes along, unless one left behind shows it too."""
    findings = list(moved.select_related("analysis", "incident").order_by("analysis__starts_at", "start_s"))
    moved.update(incident=None)
    settle(finding.incident for finding in findings if finding.incident)
    for finding in findings:
        former = Incident.objects.filter(pk=finding.incident_id or 0, analysis=None).first()
        finding.incident = None
        link(finding, keep=former, recomputed=True)


def retell(camera: Camera) -> None:
    """After the camera or one of its zones was renamed, or its site's time zone was changed."""
    accounts: list[QuerySet[Any]] = [camera.incidents.all()]
    accounts += [model.objects.filter(analysis__camera=camera) for model in (Finding, Candidate)]
    for rows in accounts:
        in_zones = list(rows.filter(zone__isnull=False).select_related("zone"))
        for row in in_zones:
            row.facts["zone"] = str(row.zone)
        rows.model.objects.bulk_update(in_zones, ["facts"], batch_size=500)
    incidents = list(camera.incidents.select_related("analysis__recording").defer("analysis__checkpoint"))
    for incident in incidents:
        incident.retell()
    Incident.objects.bulk_update(incidents, ["text"], batch_size=500)


@transaction.atomic
def add_by_hand(
    camera: Camera,
    by: User,
    kind: str,
    starts_at: datetime,
    ends_at: datetime,
    severity: str = Severity.WARNING,
    note: str = "",
    where: Sequence[float] | None = None,
) -> Incident:
    """No analysis ever changes or withdraws it."""
    note = " ".join(note.split())
    if kind not in Kind.values or severity not in Severity.values:
        raise BadInput(f"There is no kind “{kind}” with the severity “{severity}”.")
    if not timedelta() <= ends_at - starts_at <= LONGEST_BY_HAND:
        raise BadInput("An incident must end after it starts, and within 24 hours.")
    if len(note) > MAX_NOTE:
        raise BadInput(f"Say what happened in up to {MAX_NOTE} characters. This has {len(note)}.")
    incident = Incident(
        camera=camera,
        added_by=by,
        kind=kind,
        severity=severity,
        confidence=1,
        where=where and list(where),
        facts={"note": note},
        signals=["count", "speed"],
        starts_at=starts_at,
        raised_at=starts_at,
        ends_at=ends_at,
    )
    incident.retell()
    incident.save()
    audit.record(by, "added incident", incident)
    _announce(incident, recomputed=False)
    return incident


def _describe(incident: Incident, findings: list[Finding], recomputed: bool) -> Incident:
    """Findings of consecutive recordings make one span, and the later ones know what the earlier saw."""
    first = min(findings, key=lambda found: (found.analysis.time_at(found.start_s), -found.analysis_id))
    fullest = max(findings, key=lambda found: (rank(found.severity), found.span[1], found.analysis_id))
    news = incident.pk is None or rank(fullest.severity) > rank(incident.severity)
    if recomputed and incident.pk:
        incident.recomputed_at = timezone.now()
    for name, value in fullest.account.items():
        setattr(incident, name, value)
    incident.camera, incident.analysis = first.analysis.camera, first.analysis
    incident.starts_at, incident.ends_at = first.span[0], max(found.span[1] for found in findings)
    incident.raised_at = min(found.analysis.time_at(found.raised_s) for found in findings)
    incident.retell()
    incident.save()
    if news:
        _announce(incident, recomputed)
    return incident


def _announce(incident: Incident, recomputed: bool) -> None:
    # Interpreting again takes an incident through its milder stages once more.
    if not incident.outbox.filter(severity__in=Severity.values[rank(incident.severity) :]).exists():
        entry = Outbox.objects.create(incident=incident, severity=incident.severity, recomputed=recomputed)
        transaction.on_commit(lambda: incident_raised.send(Outbox, entry=entry), robust=True)
