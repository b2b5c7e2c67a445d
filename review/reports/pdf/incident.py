"""An incident's report."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from inference.kinds import Kind
from inference.series import TITLES, Series, signals_of
from review.reports import words
from review.reports.dossier import Dossier
from review.reports.measured import Measured
from review.reports.pdf.charts import ROOM_MM, line_chart
from review.reports.pdf.document import DANGER, DANGER_SOFT, MARGIN_MM, MUTED, Document
from review.reports.pictures import BEFORE

STILL_GAP_MM, STILL_HEIGHT_MM = 4, 64
MAX_LISTED = 12


def incident_pdf(dossier: Dossier, measures: Sequence[Measured], folder: Path) -> bytes:
    """`folder` holds the stills that the dossier names. No other picture is drawn."""
    export, incident, own = dossier["export"], dossier["incident"], dossier["cameras"][0]
    title = f"{incident['title']} at {own['name']}"
    heads = "Heads blurred" if export["heads_blurred"] else "HEADS NOT BLURRED"
    pdf = Document(f"Incident {incident['id']}: {title}", f"{heads} · {export['made_at']} · {export['by']}")
    _summary(pdf, dossier, title, measures[0])
    for number, (camera, measured) in enumerate(zip(dossier["cameras"], measures, strict=True)):
        pdf.heading(
            f"{camera['name']}, at the same time" if number else "What was seen", STILL_HEIGHT_MM + 25
        )
        _stills(pdf, camera, folder, None if number else incident["where"])
        _charts(pdf, measured)
    _response(pdf, dossier)
    pdf.heading("How this report was made", 60)
    pdf.facts(_provenance(dossier))
    for camera in dossier["cameras"]:
        _method(pdf, camera)
    return pdf.finished()


def _summary(pdf: Document, dossier: Dossier, title: str, measured: Measured) -> None:
    incident, verdict, own = dossier["incident"], dossier["verdict"], dossier["cameras"][0]
    pdf.paragraph(title, 19, bold=True)
    pdf.paragraph(f"{own['site']} · {incident['starts_at']}", 10.5, MUTED)
    for caution in _cautions(dossier):
        pdf.box(caution, 9, DANGER, DANGER_SOFT)
    pdf.box(incident["text"], 11.5)
    if caption := dossier["caption"]:
        pdf.paragraph(f"Caption: “{caption['text']}”")
        pdf.small_print(f"{caption['credit']}. A caption is not a measurement.")
    pdf.ln(1)
    source = (
        ("Found by", "A person") if incident["added_by"] else ("Confidence", f"{incident['confidence']:.2f}")
    )
    lasted = words.length(measured.seconds(incident["ends_at"].at))
    judged = verdict["title"] or "Not reviewed"
    pdf.tiles(
        [("Severity", incident["severity"].capitalize()), source, ("Lasted", lasted), ("Verdict", judged)]
    )
    pdf.facts(
        [
            ("Began", incident["starts_at"]),
            ("Raised", not incident["added_by"] and incident["raised_at"]),
            ("Ended", incident["ends_at"]),
            ("Added by hand by", incident["added_by"]),
        ]
    )


def _cautions(dossier: Dossier) -> list[str]:
    export, incident = dossier["export"], dossier["incident"]
    simulated = ", ".join(camera["name"] for camera in dossier["cameras"] if camera["simulated"])
    cautions = {
        f"Heads are not blurred, by choice of {export['by']}: {export['reason']}": not export[
            "heads_blurred"
        ],
        f"Simulated, not real footage: {simulated}.": simulated,
        "The latest analysis no longer finds this incident. Its sentence is from an earlier one.": incident[
            "withdrawn"
        ],
        "The recording's date and time of day are not known.": not incident["time_known"],
    }
    return [text for text, applies in cautions.items() if applies]


def _stills(pdf: Document, camera: Dossier, folder: Path, where: list[float] | None) -> None:
    if not camera["stills"]:
        pdf.paragraph("There is no footage of these moments.", colour=MUTED)
    column = (pdf.epw - STILL_GAP_MM) / 2
    for first in range(0, len(camera["stills"]), 2):
        pdf.make_room(STILL_HEIGHT_MM + 8)
        top = bottom = pdf.y
        for side, still in enumerate(camera["stills"][first : first + 2]):
            left = MARGIN_MM + side * (column + STILL_GAP_MM)
            with Image.open(folder / still["file"]) as picture:
                scale = min(column / picture.width, STILL_HEIGHT_MM / picture.height)
                width, height = picture.width * scale, picture.height * scale
            pdf.image(folder / still["file"], left, top, width, height, alt_text=still["title"])
            if where and still["title"] != BEFORE:
                x1, y1, x2, y2 = where
                with pdf.local_context(draw_color=DANGER, line_width=0.4):
                    pdf.rect(left + x1 * width, top + y1 * height, (x2 - x1) * width, (y2 - y1) * height)
            pdf.set_xy(left, top + height + 0.5)
            pdf.style(7.5, MUTED)
            pdf.cell(column, 4, pdf.clipped(f"{still['title']} · {still['at']}", column))
            bottom = max(bottom, top + height)
        pdf.set_y(bottom + 7)
    if where and camera["stills"]:
        pdf.small_print("The red outline marks where in the picture it was found.")


def _charts(pdf: Document, measured: Measured) -> None:
    source = measured.source
    if not measured.samples:
        pdf.paragraph("There are no measurements of this time.", colour=MUTED)
        return
    pdf.subheading("What was measured", ROOM_MM + 14)
    pdf.small_print("Times are seconds from the start of the incident, which is tinted red. Grey is a gap.")
    gaps = [(measured.seconds(start), measured.seconds(end)) for start, end in measured.gaps]
    first_s, last_s = map(measured.seconds, source.measured_span)
    signals = {series.name: series for series in signals_of(source.incident)} if source.is_own else {}
    threshold = signals.pop("count").threshold if "count" in signals else None
    for series in (Series("count", *TITLES["count"], threshold, *measured.counts()), *signals.values()):
        values = [
            value if first_s <= t <= last_s else None
            for t, value in zip(series.t, series.values, strict=True)
        ]
        line_chart(
            pdf,
            series._replace(values=values),
            (first_s, last_s),
            measured.seconds(source.incident.ends_at),
            gaps,
        )


def _response(pdf: Document, dossier: Dossier) -> None:
    pdf.heading("What was done", 40)
    pdf.subheading("Alerts")
    if alerts := dossier["alerts"]:
        rows = [
            (one["to"], one["severity"].capitalize(), one["outcome"], one["sent_at"] or "") for one in alerts
        ]
        pdf.grid([("To", 3), ("Severity", 1.6), ("Outcome", 4), ("Sent", 3.3)], rows)
    else:
        pdf.paragraph("Nobody was alerted.", colour=MUTED)
    pdf.subheading("Acknowledgements, verdicts and notes")
    seen = [one | {"title": f"Acknowledged as {one['severity']}"} for one in dossier["acknowledgements"]]
    steps = sorted([*seen, *dossier["history"]], key=lambda step: step["at"].at)
    if not steps:
        pdf.paragraph("Nobody has acknowledged or reviewed it.", colour=MUTED)
    for step in steps:
        pdf.make_room(14)
        pdf.small_print(f"{step['at']} · {step['by']}")
        pdf.set_y(pdf.y - 1.5)
        pdf.paragraph(f"Note: {step['text']}" if step.get("action") == "note" else step["title"])
        if step.get("action") == "verdict" and step["text"] not in ("", dossier["incident"]["text"]):
            pdf.small_print(f"It then read: {step['text']}")


def _provenance(dossier: Dossier) -> Iterator[tuple[str, object]]:
    export, incident = dossier["export"], dossier["incident"]
    yield "First recorded", incident["created_at"]
    if recomputed_at := incident["recomputed_at"]:
        yield (
            "Recomputed",
            f"Yes, last on {recomputed_at}. Alerts and verdicts before then saw other figures.",
        )
    else:
        yield "Recomputed", "No. The incident's figures are as they were first found."
    yield "Exported", f"{export['made_at']}, by {export['by']}, with CrowdLens {export['crowdlens']}"
    yield "Export id", export["id"]
    blurred = "Blurred automatically. A model can miss a head, and bodies and clothes are not hidden."
    yield "Heads", blurred if export["heads_blurred"] else "Not blurred."


def _method(pdf: Document, camera: Dossier) -> None:
    analyses, correction_s = camera["analyses"], camera["clock_correction_s"]
    scenes = [one["scene"] for one in analyses]
    pdf.subheading(f"{camera['name']}, {camera['site']}", 45)
    rows = {
        "Time covered": [_span(camera["span"])],
        "Time zone": [camera["time_zone"]],
        "Clock correction": [f"{correction_s:+g} s"] if correction_s else [],
        "Gaps in footage": list(map(_span, camera["no_footage"])) or ["None"],
        "Gaps in measurements": list(map(_span, camera["no_measurements"])) or ["None"],
        "Clip": [_span(camera["clip"])] if camera["clip"] else [],
        "Recordings": [
            f"{one['name']} (start time: {one['time_source'].lower()})" for one in camera["recordings"]
        ],
        "Analyses": list(map(_analysis, analyses)),
        "Models": [
            f"{role.capitalize()}: {_model(model)}"
            for one in analyses
            for role, model in one["models"].items()
        ],
        "Heads found by": list(map(_model, camera["heads_found_by"])),
        "Sensitivity": [_sensitivity(one["sensitivity"]) for one in analyses if one["sensitivity"]],
        "Settings": [
            ", ".join(f"{name}: {value}" for name, value in one["settings"].items()) for one in analyses
        ],
        "Lines": [line["name"] for scene in scenes for line in scene["lines"]],
        "Zones": [_zone(zone) for scene in scenes for zone in scene["zones"]],
        "Ignored areas": [area["name"] for scene in scenes for area in scene["ignored_areas"]],
    }
    pdf.facts((label, _listed(lines)) for label, lines in rows.items())
    files = [
        *camera["recordings"],
        *filter(None, [camera["clip"], camera["measurements"]]),
        *camera["stills"],
    ]
    if files:
        pdf.make_room(16)
        pdf.small_print("SHA-256 checksums of the original recordings, and of the files made from them")
    for file in files:
        pdf.style(7.5, MUTED)
        pdf.cell(70, 4, pdf.clipped(file.get("file") or file["name"], 70))
        pdf.style(7.5, family="mono")
        pdf.cell(0, 4, file["sha256"], new_x="LMARGIN", new_y="NEXT")
    pdf.ln(2)


def _listed(lines: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(lines))
    rest = [f"and {len(distinct) - MAX_LISTED} more"] if len(distinct) > MAX_LISTED else []
    return "\n".join([*distinct[:MAX_LISTED], *rest])


def _span(span: Dossier) -> str:
    return f"{span['from']} to {span['to']}"


def _model(model: Dossier) -> str:
    return f"{model['name']}, version {model['version']}"


def _analysis(analysis: Dossier) -> str:
    state = f"finished {analysis['finished_at']}" if analysis["complete"] else "not finished"
    again = (
        f", worked out again {words.counted(analysis['revision'], 'time')}" if analysis["revision"] else ""
    )
    return f"No. {analysis['id']}{again}, {state}"


def _sensitivity(levels: dict[str, str]) -> str:
    if len(set(levels.values())) == 1:
        return f"{next(iter(levels.values())).capitalize()} for every kind"
    return ", ".join(f"{Kind(kind).label}: {level}" for kind, level in levels.items())


def _zone(zone: Dossier) -> str:
    limit = f", limit {zone['limit']}" if zone.get("limit") else ""
    return zone["name"] + limit + (f", {zone['floor_m2']:.1f} m²" if zone.get("floor_m2") else "")
