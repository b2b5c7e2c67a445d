"""Turns a picture into the image of a frame: upright, and fitted inside 704x576 or at its own size."""

import math
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, ImageOps
from PIL import Image as Pillow

from vision.arrays import Image, Size
from vision.frames.likeness import GRID, signature_of
from vision.images import FORMATS, MAX_MEGAPIXELS, read_image

FRAME_SIZE = (704, 576)
JPEG_QUALITY = 92
PLAIN_MODES = ("RGB", "L")
COPIED = {"JPEG": ".jpg", "PNG": ".png"}
TAKEN_AT = (ExifTags.Base.DateTimeOriginal, ExifTags.Base.OffsetTimeOriginal)
SIDEWAYS = (5, 6, 7, 8)


class Fitted(NamedTuple):
    """An image file that every reader shows alike, whether or not it knows of EXIF."""

    content: bytes
    suffix: str
    size: Size
    source_size: Size
    signature: bytes
    orientation: int = 1


def fitted_size(size: tuple[float, float], enlarge: bool = False) -> Size:
    scale = min(FRAME_SIZE[0] / size[0], FRAME_SIZE[1] / size[1], math.inf if enlarge else 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def cut_size(size: Size, pixel_ratio: float, keep_size: bool) -> Size:
    """The size of a video's frames. Small video is enlarged, as it is for analysis."""
    if size == FRAME_SIZE:
        return size
    shown = size[0] * max(pixel_ratio, 1), size[1] / min(pixel_ratio, 1)
    return (round(shown[0]), round(shown[1])) if keep_size else fitted_size(shown, enlarge=True)


def fit_still(content: bytes, name: str, keep_size: bool) -> Fitted:
    """Raises BadInput, with `name` in it, for what is no sound image within the limits."""
    # Whatever is wrong with a file, read_image below meets it again and names the cause.
    with suppress(OSError, SyntaxError, Pillow.DecompressionBombError):
        file = Pillow.open(BytesIO(content), formats=FORMATS)
        if file.width * file.height <= MAX_MEGAPIXELS * 1e6 and not file.mode.startswith("I;16"):
            return _fit(file, content, keep_size)
    source = BytesIO(content)
    source.name = name
    bgr = read_image(source)
    size = bgr.shape[1], bgr.shape[0]
    return encode(_resized(bgr, size if keep_size else fitted_size(size)))._replace(source_size=size)


def encode(bgr: Image) -> Fitted:
    """Pixels that already have their size, as a JPEG."""
    content = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
    size = bgr.shape[1], bgr.shape[0]
    return Fitted(content, ".jpg", size, size, signature_of_pixels(bgr))


def signature_of_pixels(bgr: Image) -> bytes:
    return signature_of(Pillow.fromarray(bgr if bgr.ndim == 2 else cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)))


def exif_time(content: bytes) -> datetime | None:
    """When a sound image says that it was taken. Without an offset, that is a local time."""
    file = Pillow.open(BytesIO(content), formats=FORMATS)
    with suppress(ValueError, SyntaxError, OSError):
        tags = file.getexif().get_ifd(ExifTags.IFD.Exif) if "exif" in file.info else {}
        moment, offset = (str(tags.get(tag, "")).strip(" :\0") for tag in TAKEN_AT)
        return datetime.fromisoformat(moment.replace(":", "-", 2) + offset)
    return None


def _fit(file: Pillow.Image, content: bytes, keep_size: bool) -> Fitted:
    """`draft` has a JPEG decoded at a half, a quarter or an eighth of its size, for a part of the cost."""
    orientation = _orientation(file)
    sideways = orientation in SIDEWAYS
    if file.format == "TIFF":  # Pillow turns these by itself, as it loads them.
        file.load()
        sideways = False
    source_size = (file.height, file.width) if sideways else file.size
    size = source_size if keep_size else fitted_size(source_size)
    if orientation == 1 and size == source_size and _is_plain(file):
        drafted = file.draft("L", (GRID[0] * 5, GRID[1] * 5))
        signature = signature_of(file, drafted[1] if drafted else None)
        return Fitted(content, COPIED[str(file.format)], size, size, signature)
    file.draft(None, (size[1], size[0]) if sideways else size)
    ImageOps.exif_transpose(file, in_place=True)
    pixels = _resized(np.asarray(file if file.mode in PLAIN_MODES else file.convert("RGB")), size)
    bgr = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return encode(bgr)._replace(source_size=source_size, orientation=orientation)


def _resized(pixels: Image, size: Size) -> Image:
    # Down to half the size, linear sampling misses no pixel, and it is several times as fast.
    gentle = pixels.shape[1] < 2 * size[0]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if gentle else cv2.INTER_AREA)


def _orientation(file: Pillow.Image) -> int:
    orientation = file.getexif().get(ExifTags.Base.Orientation)
    return orientation if isinstance(orientation, int) and 1 <= orientation <= 8 else 1


def _is_plain(file: Pillow.Image) -> bool:
    unusual = file.has_transparency_data or getattr(file, "is_animated", False)
    return file.format in COPIED and file.mode in PLAIN_MODES and not unusual
