"""A day's or a week's report."""

from django.utils import timezone

from footage.models import local_text
from inference.captioning.shown import accepted_captions
from review.incidents.models import review_of
from review.reports import words
from review.reports.pdf.charts import ROOM_MM, hours_chart
from review.reports.pdf.document import MUTED, Document
from review.reports.periods import CameraPeriod, Interval, Period
from vision.errors import BadInput

MAX_CAMERAS, MAX_INCIDENTS = 50, 200


def period_pdf(period: Period) -> bytes:
    if len(period.cameras) > MAX_CAMERAS:
        raise BadInput(f"A PDF has up to {MAX_CAMERAS} cameras. Choose fewer, or take the CSV.")
    made = f"Times are in {period.zone} · {local_text(timezone.now(), period.zone)} · {period.user}"
    pdf = Document(f"{period.site}, {period.title}", made)
    pdf.paragraph(period.site, 19, bold=True)
    pdf.paragraph(f"{'Weekly' if period.length == 'week' else 'Daily'} report · {period.title}", 10.5, MUTED)
    for caution in period.cautions:
        pdf.box(caution, 9)
    pdf.ln(2)
    pdf.tiles(period.headlines)
    pdf.heading("Cameras")
    columns = [
        ("Camera", 3.2),
        ("Measured", 1.4),
        ("Mean", 1),
        ("Peak", 1),
        ("Incidents", 1.4),
        ("Peak at", 2.4),
    ]
    pdf.grid([*columns, ("Time at each level", 4.6)], map(_overview, period.cameras), range(1, 5))
    _incidents(pdf, period)
    for camera in period.cameras:
        if camera.whole.has_data:
            _camera(pdf, camera)
    return pdf.finished()


def _overview(camera: CameraPeriod) -> list[object]:
    whole = camera.whole
    counts = [words.percent(whole.share), words.number(whole.mean, 1), words.number(whole.peak)]
    peak_time = camera.peak_time or "No data"
    return [camera.camera, *counts, camera.incident_count, peak_time, words.levels(whole.levels)]


def _incidents(pdf: Document, period: Period) -> None:
    pdf.heading("Incidents")
    incidents = list(period.incidents[:MAX_INCIDENTS])
    if not incidents:
        pdf.paragraph("None was recorded.", colour=MUTED)
        return
    captions = accepted_captions(incidents)
    rows = [
        (
            period.clock(incident.starts_at),
            incident.get_severity_display(),
            incident.text
            + (f"\nCaption: “{one.text}” ({one.credit})" if (one := captions.get(incident.pk)) else ""),
            review_of(incident).get_verdict_display() or "Not reviewed",
        )
        for incident in incidents
    ]
    pdf.grid([("Began", 1.7), ("Severity", 1.5), ("What happened", 8), ("Verdict", 2.1)], rows)
    if period.tally["total"] > len(incidents):
        pdf.small_print(
            f"These are the first {len(incidents)} of {period.tally['total']:,}. The CSV has all."
        )


def _camera(pdf: Document, camera: CameraPeriod) -> None:
    whole = camera.whole
    pdf.heading(str(camera.camera), ROOM_MM + 40)
    hours_chart(pdf, camera)
    pdf.facts([("Flows in all", "\n".join(words.flows(whole.flows)))])
    if zones := whole.zones:
        columns = [("Zone", 3), ("Mean", 1), ("Peak", 1), ("Peak a m²", 1.4), ("Over its limit", 1.8)]
        rows = [
            (
                zone.name,
                *(words.number(zone.mean, 1), words.number(zone.peak), words.number(zone.peak_per_m2, 1)),
                *(words.length(zone.over_limit_s), words.levels(zone.levels)),
            )
            for zone in zones
        ]
        pdf.grid([*columns, ("Time at each Fruin level", 5)], rows, range(1, 5))
    columns = [("Interval", 3.1), ("Measured", 1.4), ("Mean", 1), ("Peak", 1), ("Time at each level", 4.4)]
    pdf.grid([*columns, ("Flows", 4)], map(_interval, camera.intervals), range(1, 4))


def _interval(interval: Interval) -> list[str]:
    figures = interval.figures
    if not figures.has_data:
        return [interval.label, "No data", *[""] * 4]
    counts = [words.percent(figures.share), words.number(figures.mean, 1), words.number(figures.peak)]
    flows = "\n".join(words.flows(figures.flows)) or words.NO_VALUE
    return [interval.label, *counts, words.levels(figures.levels), flows]
