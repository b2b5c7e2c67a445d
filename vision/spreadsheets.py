"""CSV that a spreadsheet opens as text and numbers, and never as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

# Also after a semicolon or a line break, where a spreadsheet of another locale may start a new cell.
FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+@-])')


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """The start of a file. Without its mark, Excel takes the file for the machine's own code page."""
    return "\ufeff" + csv_lines(rows)


def csv_lines(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: Any) -> Any:
    return FORMULA.sub("'", cell) if isinstance(cell, str) else cell
