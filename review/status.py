"""All that the recording page shows and that can change while it is open."""

from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse

from accounts.models import User
from footage.models import Recording, Zone
from footage.playback import playback_of
from inference import tables
from inference.changes import latest_refresh
from inference.models import CHUNK_S, Analysis
from inference.report import Shapes, named_shapes
from review.listing import with_results
from review.sightings import Sighting, sightings_in
from review.tiles import TILE_S, is_charted
from vision.incidents import fruin

PANELS = ("downloads", "progress", "incidents", "figures")
CLASSIFIED = "Classified flow"


def status_of(recording: Recording, user: User) -> dict[str, Any]:
    """As static/js/review/types.js describes it."""
    [reviewed] = with_results([recording])
    analysis, playback = reviewed.current, playback_of(recording)
    if analysis:
        analysis.camera = recording.camera
    lines, zones = named_shapes(analysis) if analysis else ([], [])
    sightings = sightings_in(recording, analysis, user)
    classified = _classified(analysis) if analysis else None
    updating = reviewed.state == Analysis.State.UPDATING
    job = latest_refresh(recording.camera_id) if updating else reviewed.job
    context = {
        "user": user,
        "recording": recording,
        "reviewed": reviewed,
        "analysis": analysis,
        "job": job,
        "playback": playback,
        "flows": [*lines, classified] if classified else lines,
        "zones": zones,
        "sightings": sightings,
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
        "results": analysis and _results(analysis, lines, zones, sightings),
        "panels": {name: render_to_string(f"review/panels/{name}.html", context) for name in PANELS},
    }


def _results(analysis: Analysis, lines: Shapes, zones: Shapes, sightings: list[Sighting]) -> dict[str, Any]:
    flows = [{"name": line["name"], "columns": [f"in:{line['id']}", f"out:{line['id']}"]} for line in lines]
    if _classified(analysis):
        flows.append({"name": CLASSIFIED, "columns": ["flow_in", "flow_out"]})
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
            {"title": each.title, "start": each.start_s, "end": each.end_s, "tone": each.tone}
            for each in sightings
        ],
        "columns": list(filter(is_charted, analysis.summary)),
        "flows": flows,
        "fruin": {zone["id"]: fruin.TOPS[zone.get("use", Zone.Use.WALKWAY)] for zone in zones},
    }


def _classified(analysis: Analysis) -> dict[str, Any] | None:
    """The classified flow's totals, in the shape of a line's."""
    totals = {way: tables.total(analysis.summary, f"flow_{way}") for way in ("in", "out")}
    return None if totals["in"] is None else {"name": CLASSIFIED, **totals}
