"""Turns a picture into the image of a frame: upright, and fitted inside 704x576 or at its own size."""

from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, ImageOps
from PIL import Image as Pillow

from vision.arrays import Image, Size
from vision.frames.likeness import GRID, signature_of
from vision.images import FORMATS, MAX_MEGAPIXELS, MIN_SIDE_PX, read_image

FRAME_SIZE = (704, 576)
JPEG_QUALITY = 92
PLAIN_MODES = ("RGB", "L")
SIDEWAYS = (5, 6, 7, 8)


class Fitted(NamedTuple):
    """An image file that every reader shows alike, whether or not it knows of EXIF."""

    content: bytes
    suffix: str
    size: Size
    source_size: Size
    signature: bytes
    orientation: int = 1


def fitted_size(size: tuple[float, float]) -> Size:
    """The size of this shape inside FRAME_SIZE. Nothing is enlarged, since that would add no detail."""
    scale = min(FRAME_SIZE[0] / size[0], FRAME_SIZE[1] / size[1], 1)
    return max(round(size[0] * scale), MIN_SIDE_PX), max(round(size[1] * scale), MIN_SIDE_PX)


def fit_still(content: bytes, name: str, keep_size: bool) -> Fitted:
    """Raises BadInput, with `name` in it, for what is no sound image within the limits."""
    # Whatever is wrong with a file, read_image below finds it again and names the cause.
    with suppress(OSError, SyntaxError, Pillow.DecompressionBombError):
        file = Pillow.open(BytesIO(content), formats=("JPEG",))
        within_limits = min(file.size) >= MIN_SIDE_PX and file.width * file.height <= MAX_MEGAPIXELS * 1e6
        if within_limits and file.mode in PLAIN_MODES:
            return _fit_jpeg(file, content, keep_size)
    source = BytesIO(content)
    source.name = name
    bgr = read_image(source)
    source_size = bgr.shape[1], bgr.shape[0]
    size = source_size if keep_size else fitted_size(source_size)
    file = Pillow.open(source, formats=FORMATS)
    orientation = _orientation(file)
    if (file.format, orientation, size) == ("PNG", 1, source_size) and _is_plain(file):
        return Fitted(content, ".png", size, size, signature_of(Pillow.fromarray(bgr[..., ::-1])))
    return encode(_resized(bgr, size))._replace(source_size=source_size, orientation=orientation)


def encode(bgr: Image) -> Fitted:
    """Pixels that already have their size, as a JPEG."""
    content = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
    size = bgr.shape[1], bgr.shape[0]
    grey = bgr if bgr.ndim == 2 else cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    return Fitted(content, ".jpg", size, size, signature_of(Pillow.fromarray(grey)))


def _fit_jpeg(file: Pillow.Image, content: bytes, keep_size: bool) -> Fitted:
    """A JPEG decodes at a half, a quarter or an eighth of its size for a part of the cost."""
    orientation = _orientation(file)
    turn = -1 if orientation in SIDEWAYS else 1
    width, height = file.size[::turn]
    size = (width, height) if keep_size else fitted_size((width, height))
    if orientation == 1 and size == file.size:
        drafted = file.draft("L", (GRID[0] * 2, GRID[1] * 2))
        return Fitted(content, ".jpg", size, size, signature_of(file, drafted and drafted[1]))
    wanted_width, wanted_height = size[::turn]
    file.draft(file.mode, (wanted_width, wanted_height))
    ImageOps.exif_transpose(file, in_place=True)
    pixels = _resized(np.asarray(file), size)
    bgr = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return encode(bgr)._replace(source_size=(width, height), orientation=orientation)


def _resized(pixels: Image, size: Size) -> Image:
    # Down to half the size, linear sampling misses no pixel, and it is several times as fast.
    gentle = pixels.shape[1] < 2 * size[0]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if gentle else cv2.INTER_AREA)


def _orientation(file: Pillow.Image) -> int:
    orientation = file.getexif().get(ExifTags.Base.Orientation)
    return orientation if isinstance(orientation, int) and 1 <= orientation <= 8 else 1


def _is_plain(png: Pillow.Image) -> bool:
    return png.mode in PLAIN_MODES and not png.has_transparency_data and not getattr(png, "is_animated", 0)
