"""Keeps the lasting incidents in step with what the current analyses have found."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet

from inference.models import Finding, Incident

# A finding that is still open may not yet reach the incident that an earlier analysis found a moment later.
SLACK = timedelta(seconds=2)


def link(finding: Finding, keep: Incident | None = None) -> None:
    """Gives a finding the incident of its kind that it overlaps, or else `keep`, or else a new one."""
    analysis = finding.analysis
    if finding.incident is None:
        overlapping = Incident.objects.filter(
            camera=analysis.camera_id,
            kind=finding.kind,
            starts_at__lte=analysis.time_at(finding.end_s) + SLACK,
            ends_at__gte=analysis.time_at(finding.start_s) - SLACK,
        )
        taken = analysis.findings.filter(revision=finding.revision, incident__isnull=False).values("incident")
        free = overlapping.exclude(pk__in=taken).order_by("starts_at", "pk")
        if keep:
            free = free.filter(analysis__isnull=False).exclude(pk=keep.pk)
        finding.incident = free.first() or keep or _describe(Incident(), finding)
        finding.save(update_fields=["incident"])
    settle([finding.incident])


def drop(findings: QuerySet[Finding]) -> None:
    incidents = list(Incident.objects.filter(findings__in=findings))
    findings.delete()
    settle(incidents)


def settle(incidents: Iterable[Incident]) -> None:
    """Takes each incident's figures from its newest current finding. One with none is withdrawn."""
    for incident in incidents:
        found = incident.findings.filter(analysis__current=True).select_related("analysis")
        if finding := found.order_by("-analysis", "-revision").first():
            _describe(incident, finding)
        else:
            Incident.objects.filter(pk=incident.pk).update(analysis=None)


def follow(moved: QuerySet[Finding]) -> None:
    """After findings have moved in time. An incident goes along, unless one left behind shows it too."""
    findings = list(moved.select_related("analysis", "incident"))
    moved.update(incident=None)
    settle(finding.incident for finding in findings if finding.incident)
    for finding in findings:
        former = Incident.objects.filter(pk=finding.incident_id or 0, analysis=None).first()
        finding.incident = None
        link(finding, keep=former)


def _describe(incident: Incident, finding: Finding) -> Incident:
    analysis = finding.analysis
    incident.camera_id, incident.analysis, incident.kind = analysis.camera_id, analysis, finding.kind
    incident.starts_at = analysis.time_at(finding.start_s)
    incident.raised_at = analysis.time_at(finding.raised_s)
    incident.ends_at = analysis.time_at(finding.end_s)
    incident.confidence, incident.text = finding.confidence, finding.text
    incident.save()
    return incident
