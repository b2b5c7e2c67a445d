"""How alike two frames are, judged from a tiny grey copy of each."""

from PIL import Image as Pillow

GRID = (32, 24)


def signature_of(picture: Pillow.Image, box: tuple[float, float, float, float] | None = None) -> bytes:
    """One grey value for each cell of a grid. A person of 30 px fills enough of a cell to change it."""
    return picture.convert("L").resize(GRID, Pillow.Resampling.BILINEAR, box, reducing_gap=4).tobytes()
