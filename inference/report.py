"""An analysis's results as JSON and CSV. Both come in pieces, so that memory is flat for any length."""

import json
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from footage.scene import scene_of
from inference import tables
from inference.captioning.shown import captions_json
from inference.models import Analysis
from vision.spreadsheets import csv_lines, csv_text

CHUNKS_A_QUERY = 100

Shapes = list[dict[str, Any]]


def named_shapes(analysis: Analysis) -> tuple[Shapes, Shapes]:
    """Its lines and zones with their figures, under the names that they have now."""
    now, summary = scene_of(analysis.camera), analysis.summary

    def renamed(shapes: Shapes, kind: str) -> Shapes:
        names = {shape["id"]: shape["name"] for shape in now[kind]}
        return [shape | {"name": names.get(shape["id"], shape["name"])} for shape in shapes]

    lines, zones = renamed(analysis.lines, "lines"), renamed(analysis.scene["zones"], "zones")
    for line in lines:
        line |= {way: tables.total(summary, f"{way}:{line['id']}") for way in ("in", "out")}
    for zone in zones:
        column = f"zone:{zone['id']}"
        zone |= {"mean": tables.mean(summary, column), "peak": tables.peak(summary, column)}
    return lines, zones


def overview(analysis: Analysis) -> dict[str, Any]:
    """The report without its samples."""
    lines, zones = named_shapes(analysis)
    return {
        "analysis": analysis.pk,
        "recording": analysis.recording_id,
        "name": analysis.name,
        "camera": analysis.camera.name,
        "simulated": analysis.camera.simulated,
        "url": analysis.url,
        "starts_at": analysis.starts_at.isoformat() if analysis.time_known else None,
        "duration": analysis.duration_s,
        "frames": analysis.frame_count,
        "width": analysis.width,
        "height": analysis.height,
        "model": analysis.model,
        "model_version": analysis.model_version,
        "model_versions": analysis.model_versions,
        "settings": analysis.settings,
        "sensitivity": analysis.sensitivity,
        "count": {"mean": analysis.mean_count, "peak": analysis.peak_count},
        "lines": [
            {"name": line["name"], "in": line["in"] or 0, "out": line["out"] or 0}
            for line in lines[: len(analysis.own_lines) or None]
        ],
        "flow": tables.flow(analysis.summary),
        "zones": [{key: zone[key] for key in ("name", "mean", "peak")} for zone in zones],
        "incidents": [
            {
                "id": finding.incident_id,
                "kind": finding.kind,
                "variant": finding.variant,
                "severity": finding.severity,
                "start": round(finding.start_s, 4),
                "raised": round(finding.raised_s, 4),
                "end": round(finding.end_s, 4),
                "confidence": finding.confidence,
                "text": finding.text,
                "where": finding.where,
                "facts": finding.facts,
            }
            for finding in analysis.findings.all()
        ],
        "gaps": [{"start": start, "end": end} for start, end in analysis.gaps],
        "captions": captions_json(analysis),
    }


def json_report(analysis: Analysis) -> Iterator[str]:
    yield json.dumps(overview(analysis)).removesuffix("}") + ', "samples": ['
    zones = [f"zone:{zone['id']}" for zone in analysis.scene["zones"]]
    for number, table in enumerate(_tables(analysis)):
        samples = [
            {name: row[name] for name in ("t", "count", *tables.SIGNALS, *tables.SCORES) if name in row}
            | {"zones": list(map(row.get, zones))}
            for row in tables.rows_of(table)
        ]
        yield (", " if number else "") + json.dumps(samples)[1:-1]
    yield "]}\n"


def csv_report(analysis: Analysis) -> Iterator[str]:
    """A row for each sample, and one with no figures where a gap begins."""
    lines, zones = named_shapes(analysis)
    titles = {name: name for name in ("count", *tables.SIGNALS)}
    titles |= {f"zone:{zone['id']}": f"zone: {zone['name']}" for zone in zones}
    titles |= {f"{way}:{line['id']}": f"{way}: {line['name']}" for line in lines for way in ("in", "out")}
    titles |= {name: name for name in (*tables.SCORES, "flow_in", "flow_out") if name in analysis.summary}
    for zone in zones:
        if f"per_m2:{zone['id']}" in analysis.summary:
            titles[f"per_m2:{zone['id']}"] = f"people a square metre: {zone['name']}"
    yield csv_text([["time", "t", *titles.values(), "incident"]])

    time_zone, findings = analysis.camera.site.zone, list(analysis.findings.all())
    gap_starts = [start for start, _ in reversed(analysis.gaps)]

    def cells(row: tables.Row) -> list[Any]:
        moment = (analysis.starts_at + timedelta(seconds=row["t"])).astimezone(time_zone)
        time = moment.isoformat(" ", "milliseconds") if analysis.time_known else ""
        kinds = [found.kind for found in findings if found.start_s - 1e-3 < row["t"] < found.end_s + 1e-3]
        return [time, row["t"], *map(row.get, titles), " ".join(kinds)]

    for table in _tables(analysis):
        rows = list(tables.rows_of(table))
        while gap_starts and gap_starts[-1] < rows[-1]["t"]:
            rows = sorted([*rows, {"t": gap_starts.pop()}], key=lambda row: row["t"])
        yield csv_lines(map(cells, rows))
    yield csv_lines([cells({"t": start}) for start in gap_starts])


def _tables(analysis: Analysis) -> Iterator[tables.Table]:
    # Short queries, since a cursor held open for a slow download would keep SQLite's log from being reset.
    for first in range(0, analysis.perceived_chunks, CHUNKS_A_QUERY):
        chunks = analysis.chunks.filter(index__gte=first, index__lt=first + CHUNKS_A_QUERY)
        yield from (tables.unpack(packed) for packed in chunks.values_list("table", flat=True) if packed)
