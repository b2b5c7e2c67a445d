"""The look of every PDF: page, headings, text, tables. Text is only ever drawn, never read as markup."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fpdf import FPDF, FontFace

from review.reports.pdf import fonts

Colour = tuple[int, int, int]
INK, MUTED, RULE, TINT = (22, 28, 38), (88, 98, 116), (214, 219, 227), (238, 240, 244)
ACCENT, ACCENT_SOFT = (11, 110, 127), (169, 214, 222)
DANGER, DANGER_SOFT = (185, 38, 43), (253, 232, 232)
MARGIN_MM, SIZE_PT, SMALL_PT = 18, 9.5, 8
MAX_CELL_LINES, INDENT_MM, LABEL_SHARE = 45, 5, 0.23
# fpdf replaces this wherever it stands, so it is made of characters that `legible` removes.
PAGE_COUNT = "\ue000\ue000"


class Document(FPDF):
    def __init__(self, title: str, footnote: str) -> None:
        super().__init__(format="A4")
        self._folder = TemporaryDirectory()
        self._known: set[int] = set()
        self._untried = fonts.fallbacks()
        self._fallbacks: list[str] = []
        for family, style, path in fonts.unpacked(Path(self._folder.name)):
            self.add_font(family, style, path)
        self._known |= self.fonts["text"].cmap.keys() & self.fonts["textB"].cmap.keys()  # type: ignore[union-attr]
        self._running_title, self._footnote = title, footnote
        self.alias_nb_pages(PAGE_COUNT)
        self.set_title(title)
        self.set_creator("CrowdLens")
        self.set_lang("en-GB")
        self.set_margins(MARGIN_MM, 24)
        self.set_auto_page_break(True, 20)
        self.c_margin = 0
        self.style()
        self.legible(title + footnote)
        self.add_page()

    def finished(self) -> bytes:
        with self._folder:
            return bytes(self.output())

    def legible(self, text: object) -> str:
        """Loads the fonts that the text needs. A character that none has is written as its number."""
        chars = [char for char in str(text).replace("\t", " ") if char == "\n" or not _is_control(char)]
        wanted = {ord(char) for char in chars if char != "\n"}
        while wanted - self._known and (path := next(self._untried, None)):
            self._fallbacks.append(family := f"fallback{len(self._fallbacks)}")
            self.add_font(family, "", path)
            self.set_fallback_fonts(self._fallbacks, exact_match=False)
            self._known |= self.fonts[family].cmap.keys()  # type: ignore[union-attr]
        if not self.text_shaping and any(map(_needs_shaping, chars)):
            self.set_text_shaping(True, direction="ltr")
        return "".join(
            char if char == "\n" or ord(char) in self._known else f"[U+{ord(char):X}]" for char in chars
        )

    def style(
        self, size: float = SIZE_PT, colour: Colour = INK, bold: bool = False, family: str = "text"
    ) -> None:
        self.set_font(family, "B" if bold else "", size)
        self.set_text_color(colour)

    def header(self) -> None:
        self.set_xy(MARGIN_MM, 11)
        self.style(10, ACCENT, bold=True)
        self.cell(25, 5, "CrowdLens")
        self.style(SMALL_PT, MUTED)
        self.cell(0, 5, self.clipped(self._running_title, self.epw - 30), align="R")
        self.rule(17.5, ACCENT, 0.4)
        self.set_y(self.t_margin)

    def footer(self) -> None:
        self.rule(self.h - 15)
        self.set_y(-13.5)
        self.style(7.5, MUTED)
        self.cell(self.epw - 20, 4, self.clipped(self._footnote, self.epw - 25))
        self.cell(20, 4, f"Page {self.page_no()} of {PAGE_COUNT}", align="R")

    def clipped(self, text: str, width: float) -> str:
        whole = short = self.legible(text)
        while self.get_string_width(short) > width - 3:
            short = short[: len(short) * 9 // 10]
        return whole if short == whole else f"{short}…"

    def rule(self, y: float, colour: Colour = RULE, width: float = 0.2) -> None:
        with self.local_context(draw_color=colour, line_width=width):
            self.line(MARGIN_MM, y, self.w - MARGIN_MM, y)

    def make_room(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page()

    def paragraph(
        self, text: object, size: float = SIZE_PT, colour: Colour = INK, bold: bool = False
    ) -> None:
        self.style(size, colour, bold)
        self.multi_cell(0, size / 2, self.legible(text), align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(1.5)

    def small_print(self, text: object) -> None:
        self.paragraph(text, SMALL_PT, MUTED)

    def heading(self, text: str, room: float = 28) -> None:
        self.make_room(room)
        if self.y > self.t_margin:
            self.ln(4)
        self.start_section(text)
        self.paragraph(text, 12.5, bold=True)

    def subheading(self, text: str, room: float = 22) -> None:
        self.make_room(room)
        self.ln(2)
        self.paragraph(text, bold=True)

    def box(self, text: str, size: float = SIZE_PT, colour: Colour = INK, tint: Colour = TINT) -> None:
        self.style(size, colour)
        with self.local_context(fill_color=tint):
            self.multi_cell(
                0,
                size / 2,
                self.legible(text),
                align="L",
                fill=True,
                padding=3,
                new_x="LMARGIN",
                new_y="NEXT",
            )
        self.ln(2)

    def tiles(self, figures: Sequence[tuple[str, str]]) -> None:
        """A row of headline figures, each under its label."""
        top, width = self.y, self.epw / len(figures)
        for number, (label, value) in enumerate(figures):
            self.set_xy(MARGIN_MM + number * width, top)
            self.style(SMALL_PT, MUTED)
            self.cell(width, 5, self.clipped(label, width), new_x="LEFT", new_y="NEXT")
            self.style(14, bold=True)
            self.cell(width, 7, self.clipped(value, width))
        self.set_y(top + 15)

    def facts(self, rows: Iterable[tuple[str, object]]) -> None:
        """Labels and their values. A row with no value is left out."""
        self.style(9)
        with self.table(
            col_widths=(LABEL_SHARE, 1 - LABEL_SHARE),
            first_row_as_headings=False,
            borders_layout="NONE",
            **_layout((0.6, 2, 0.6, 0)),
        ) as table:
            for label, value in rows:
                if value:
                    row = table.row()
                    row.cell(self._cell(label, LABEL_SHARE), style=FontFace(color=MUTED))
                    row.cell(self._cell(value, 1 - LABEL_SHARE))
        self.ln(2)

    def grid(
        self,
        columns: Sequence[tuple[str, float]],
        rows: Iterable[Sequence[object]],
        numbers: range = range(0),
    ) -> None:
        """A table of titled columns with relative widths. Those in `numbers` are set to the right."""
        self.make_room(16)
        self.style(8.5)
        titles, widths = zip(*columns, strict=True)
        headings = FontFace(emphasis="BOLD", size_pt=7.5, color=MUTED)
        with (
            self.local_context(draw_color=RULE, line_width=0.2),
            self.table(
                col_widths=widths,
                headings_style=headings,
                borders_layout="HORIZONTAL_LINES",
                **_layout((1, 0, 1, 0)),
            ) as table,
        ):
            for cells in (titles, *rows):
                row = table.row()
                for place, cell in enumerate(cells):
                    padding = 1, 0, 1, INDENT_MM * (place > 0 and place not in numbers)
                    text = self._cell(cell, widths[place] / sum(widths))
                    row.cell(text, "R" if place in numbers else "L", padding=padding)
        self.ln(3)

    def _cell(self, value: object, share: float) -> str:
        """Cut short if need be, since a row cannot outgrow a page. `share` is of the table's width."""
        text = self.legible(value)
        if len(text) <= MAX_CELL_LINES:
            return text
        lines = self.multi_cell(
            self.epw * share - INDENT_MM, 1, text, align="L", dry_run=True, output="LINES"
        )
        assert isinstance(lines, list)
        return text if len(lines) <= MAX_CELL_LINES else "\n".join([*lines[: MAX_CELL_LINES - 1], "…"])


def _layout(padding: tuple[float, float, float, float]) -> dict[str, Any]:
    return {"line_height": 4.3, "text_align": "L", "v_align": "T", "padding": padding}


def _is_control(char: str) -> bool:
    """These draw nothing, or reorder what follows. Joiners are part of the spelling of some scripts."""
    return unicodedata.category(char) in ("Cc", "Cf", "Co", "Cs", "Zl", "Zp") and char not in "\u200c\u200d"


def _needs_shaping(char: str) -> bool:
    return unicodedata.category(char).startswith("M") or "\u0590" <= char < "\u1100"
