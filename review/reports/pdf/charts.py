"""Charts drawn as vectors. A gap in the data is a gap in the chart."""

from collections.abc import Sequence
from itertools import groupby

from inference.series import Series
from review.reports.pdf.document import (
    ACCENT,
    ACCENT_SOFT,
    DANGER,
    DANGER_SOFT,
    MARGIN_MM,
    MUTED,
    RULE,
    TINT,
    Colour,
    Document,
)
from review.reports.periods import CameraPeriod
from review.reports.scales import ticks

HEIGHT_MM, AXIS_MM, LABEL_PT = 26, 10, 7
ROOM_MM = HEIGHT_MM + 17

Range = tuple[float, float]


class Axes:
    def __init__(self, pdf: Document, title: str, x_range: Range, highest: float) -> None:
        pdf.make_room(ROOM_MM)
        pdf.small_print(title)
        self.pdf, self.x_range, self.levels = pdf, x_range, ticks(0, highest)
        self.left, self.width = MARGIN_MM + AXIS_MM, pdf.epw - AXIS_MM
        self.top, self.bottom = pdf.y + 1, pdf.y + 1 + HEIGHT_MM

    def x(self, value: float) -> float:
        low, high = self.x_range
        return self.left + self.width * min(max((value - low) / ((high - low) or 1), 0), 1)

    def y(self, value: float) -> float:
        return self.bottom - HEIGHT_MM * value / self.levels[-1]

    def fill(self, start: float, end: float, colour: Colour, value: float | None = None) -> None:
        top = self.top if value is None else self.y(value)
        with self.pdf.local_context(fill_color=colour):
            self.pdf.rect(self.x(start), top, max(self.x(end) - self.x(start), 0.2), self.bottom - top, "F")

    def across(self, value: float, colour: Colour) -> None:
        with self.pdf.local_context(draw_color=colour, line_width=0.15):
            self.pdf.line(self.left, self.y(value), self.left + self.width, self.y(value))

    def scale(self, marks: Sequence[tuple[float, str]]) -> None:
        pdf = self.pdf
        pdf.style(LABEL_PT, MUTED)
        for level in self.levels:
            self.across(level, RULE)
            pdf.text(self.left - 1.5 - pdf.get_string_width(f"{level:g}"), self.y(level) + 0.9, f"{level:g}")
        for value, label in marks:
            pdf.text(self.x(value) - pdf.get_string_width(label) / 2, self.bottom + 4, label)
        pdf.set_y(self.bottom + 8)


def line_chart(
    pdf: Document, series: Series, x_range: Range, incident_s: float, gaps: Sequence[Range]
) -> None:
    """The incident, which starts at zero, is tinted."""
    highest = max(value or 0 for value in [*series.values, series.threshold])
    title = f"{series.title} ({series.unit})" if series.unit not in series.title.lower() else series.title
    title += "" if series.threshold is None else f". The red line is the threshold, {series.threshold:.3g}"
    axes = Axes(pdf, title, x_range, highest)
    axes.fill(0, incident_s, DANGER_SOFT)
    for gap in gaps:
        axes.fill(*gap, TINT)
    axes.scale([(t, f"{t:g} s") for t in ticks(*x_range, most=10) if x_range[0] <= t <= x_range[1]])
    if series.threshold is not None:
        axes.across(series.threshold, DANGER)
    with pdf.local_context(
        draw_color=ACCENT, line_width=0.4, stroke_join_style="ROUND", stroke_cap_style="ROUND"
    ):
        for _, run in groupby(zip(series.t, series.values, strict=True), lambda point: point[1] is None):
            if points := [(axes.x(t), axes.y(value)) for t, value in run if value is not None]:
                pdf.polyline([points[0], *points])


def hours_chart(pdf: Document, camera: CameraPeriod) -> None:
    title = (
        "People in view by the hour: the peak is light, the mean is dark, and grey is an hour with no data"
    )
    axes = Axes(pdf, title, (0, len(camera.hours)), camera.whole.peak or 0)
    for place, hour in enumerate(camera.hours):
        if hour.figures.elapsed_s and not hour.figures.has_data:
            axes.fill(place, place + 1.02, TINT)
    axes.scale([(place + 0.5, label) for place, label in camera.period.marks])
    for place, hour in enumerate(camera.hours):
        if hour.figures.has_data:
            axes.fill(place + 0.1, place + 0.9, ACCENT_SOFT, hour.figures.peak)
            axes.fill(place + 0.1, place + 0.9, ACCENT, hour.figures.mean)
