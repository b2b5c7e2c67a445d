"""All that an export says, as plain data. It is the zip's report.json, and the PDF is drawn from it."""

import json
from collections.abc import Sequence
from datetime import datetime
from importlib.metadata import version
from typing import Any

from footage.models import Recording
from inference.captioning.shown import accepted_captions
from inference.models import Analysis
from review.incidents.models import review_of
from review.reports.measured import Measured
from review.reports.models import Export
from review.reports.sources import Source
from review.reports.times import Moment, Span, uncovered

FORMAT = 1
MIN_GAP_S = 0.5

Dossier = dict[str, Any]


def dossier_of(export: Export, own: Source, made_at: datetime, cameras: Sequence[Dossier]) -> Dossier:
    incident, review = export.incident, review_of(export.incident)
    caption = accepted_captions([incident]).get(incident.pk)

    def wall(at: datetime | None) -> Moment | None:
        return Moment(at, incident.camera.site.zone) if at else None

    return {
        "format": FORMAT,
        "export": {
            "id": str(export.pk),
            "made_at": wall(made_at),
            "by": str(export.created_by),
            "heads_blurred": export.blur,
            "reason": export.reason,
            "crowdlens": version("crowdlens"),
        },
        "incident": {
            "id": incident.pk,
            **{name: getattr(incident, name) for name in ("kind", "variant", "severity", "text", "where")},
            "title": incident.get_kind_display(),
            "confidence": None if incident.added_by else incident.confidence,
            "added_by": incident.added_by and str(incident.added_by),
            "time_known": not own.undated,
            **{name: own.moment(getattr(incident, name)) for name in ("starts_at", "raised_at", "ends_at")},
            "facts": incident.facts,
            "created_at": wall(incident.created_at),
            "recomputed_at": wall(incident.recomputed_at),
            "withdrawn": incident.withdrawn,
        },
        "caption": caption and {"text": caption.text, "credit": caption.credit},
        "verdict": {
            "verdict": review.verdict,
            "title": review.get_verdict_display(),
            "by": review.judged_by and str(review.judged_by),
            "at": wall(review.judged_at),
            "assignee": review.assignee and str(review.assignee),
        },
        "history": [
            {
                "at": wall(entry.at),
                "by": str(entry.by),
                "action": entry.action,
                "title": str(entry),
                "text": entry.text,
            }
            for entry in incident.history.filter(undone_at=None).select_related("by", "assignee")
        ],
        "alerts": [
            {
                "to": alert.destination_name,
                "severity": alert.severity,
                "state": alert.state,
                "outcome": alert.outcome,
                "created_at": wall(alert.created_at),
                "sent_at": wall(alert.sent_at),
            }
            for alert in incident.alerts.select_related("delivery").order_by("pk")
        ],
        "acknowledgements": [
            {"by": str(one.by), "at": wall(one.at), "severity": one.severity}
            for one in incident.acknowledgements.select_related("by")
        ],
        "cameras": list(cameras),
    }


def camera_dossier(measured: Measured) -> Dossier:
    """Without its pictures, which the caller adds."""
    source, camera = measured.source, measured.source.camera
    pieces = source.pieces(source.measured_span)
    missing = uncovered(source.measured_span, [piece[:2] for piece in pieces], MIN_GAP_S)

    def told(span: Span) -> Dossier:
        return {"from": source.moment(span[0]), "to": source.moment(span[1])}

    return {
        "id": camera.pk,
        "name": camera.name,
        "site": camera.site.name,
        "time_zone": camera.site.time_zone,
        "simulated": camera.simulated,
        "clock_correction_s": camera.clock_correction_s,
        "span": told(source.measured_span),
        "no_footage": list(map(told, missing)),
        "no_measurements": list(map(told, measured.gaps)),
        "recordings": list(map(_recording, dict.fromkeys(piece.recording for piece in pieces))),
        "analyses": [_analysis(analysis, source) for analysis in measured.analyses],
    }


def as_json(dossier: Dossier) -> str:
    return json.dumps(dossier, indent=2, ensure_ascii=False, default=lambda moment: moment.exact)


def _recording(recording: Recording) -> Dossier:
    return {
        "name": recording.name,
        "sha256": recording.checksum,
        "starts_at": Moment(recording.starts_at, recording.camera.site.zone)
        if recording.time_known
        else None,
        "time_source": recording.get_time_source_display(),
    }


def _analysis(analysis: Analysis, source: Source) -> Dossier:
    zone = source.camera.site.zone
    first_release = {"counter": {"name": analysis.model, "version": analysis.model_version}}
    return {
        "id": analysis.pk,
        "recording": analysis.name,
        "created_at": Moment(analysis.created_at, zone),
        "finished_at": Moment(analysis.finished_at, zone) if analysis.finished_at else None,
        "complete": analysis.complete,
        "revision": analysis.revision,
        "models": analysis.model_versions or first_release,
        "sensitivity": analysis.sensitivity,
        "settings": analysis.settings,
        "scene": analysis.scene | {"lines": analysis.lines},
    }
