"""All that the recording page shows and that can change while it is open."""

from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse

from accounts.models import User
from footage.models import Recording
from footage.playback import playback_of
from inference.changes import latest_refresh
from inference.models import CHUNK_S, Analysis, Finding
from inference.report import Shapes, named_shapes
from review.listing import with_results
from review.timeline import TILE_S

PANELS = ("downloads", "progress", "incidents", "figures")


def status_of(recording: Recording, user: User) -> dict[str, Any]:
    """As static/js/review/types.js describes it."""
    [reviewed] = with_results([recording])
    analysis, playback = reviewed.current, playback_of(recording)
    if analysis:
        analysis.camera = recording.camera
    lines, zones = named_shapes(analysis) if analysis else ([], [])
    findings = list(analysis.findings.all()) if analysis else []
    updating = reviewed.state == Analysis.State.UPDATING
    job = latest_refresh(recording.camera_id) if updating else reviewed.job
    context = {
        "user": user,
        "recording": recording,
        "reviewed": reviewed,
        "analysis": analysis,
        "job": job,
        "playback": playback,
        "lines": lines,
        "zones": zones,
        "findings": findings,
        "missing_s": sum(end - start for start, end in analysis.gaps) if analysis else 0,
    }
    return {
        "duration": recording.duration_s,
        "startsAt": recording.starts_at.timestamp() if recording.time_known else None,
        "timeZone": recording.camera.site.time_zone,
        "aspect": recording.width * recording.pixel_ratio / recording.height,
        "video": playback.url,
        "busy": any(each.is_unfinished for each in (job, playback.job) if each),
        "chunkS": CHUNK_S,
        "tileS": TILE_S,
        "results": analysis and _results(analysis, lines, zones, findings),
        "panels": {name: render_to_string(f"review/panels/{name}.html", context) for name in PANELS},
    }


def _results(analysis: Analysis, lines: Shapes, zones: Shapes, findings: list[Finding]) -> dict[str, Any]:
    return {
        "version": f"{analysis.pk}.{analysis.revision}",
        "url": reverse("review:overlay", args=[analysis.pk, 0]).removesuffix("overlay/0/"),
        "analysedS": analysis.analysed_s,
        "interpretedS": analysis.interpreted_s,
        "finished": analysis.finished_at is not None,
        "gaps": analysis.gaps,
        "lines": lines,
        "zones": zones,
        "ignored": analysis.scene["ignored_areas"],
        "incidents": [
            {"title": found.get_kind_display(), "start": found.start_s, "end": found.end_s}
            for found in findings
        ],
    }
