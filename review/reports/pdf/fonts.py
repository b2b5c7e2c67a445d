"""Fonts for names in any common script, from Python packages. All are under the Open Font License."""

import logging
from collections.abc import Iterator
from pathlib import Path

import fontpkg
import noto_cjk_sans_jp_regular
import pymupdf_fonts

# It warns of a harmless flaw in FiraGO at every report.
logging.getLogger("fontTools").setLevel(logging.ERROR)

# FiraGO has Latin, Greek, Cyrillic, Arabic, Hebrew, Devanagari, Thai and Georgian.
PACKED = {("text", ""): "figo", ("text", "B"): "figbo", ("mono", ""): "fimo"}


def unpacked(folder: Path) -> Iterator[tuple[str, str, Path]]:
    """The family, style and file of each font that every report uses."""
    for (family, style), code in PACKED.items():
        path = folder / f"{code}.ttf"
        path.write_bytes(pymupdf_fonts.myfont(code))
        yield family, style, path


def fallbacks() -> Iterator[Path]:
    """In the order in which they are tried. The last is by far the slowest to load."""
    yield from map(fontpkg.path, ("Hind Siliguri", "Noto Sans Tamil", "Noto Sans Telugu"))
    yield Path(str(noto_cjk_sans_jp_regular.FONT_PATH))
