"""Reads a still as it is meant to be seen."""

from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from vision.arrays import Image
from vision.errors import BadInput

MAX_MEGAPIXELS = 64
MIN_SIDE_PX = 16
FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "GIF")


def read_image(source: str | Path | IO[bytes]) -> Image:
    """BGR pixels, turned upright as the file's EXIF orientation says."""
    name = Path(source if isinstance(source, str | Path) else str(getattr(source, "name", "The file"))).name
    too_large = f"{name} is over the limit of {MAX_MEGAPIXELS} megapixels."
    try:
        with Pillow.open(source, formats=FORMATS) as file:
            if file.width * file.height > MAX_MEGAPIXELS * 1e6:
                raise BadInput(too_large)
            if min(file.size) < MIN_SIDE_PX:
                raise BadInput(f"{name} has a side under the limit of {MIN_SIDE_PX} pixels.")
            upright = ImageOps.exif_transpose(file)
    except Pillow.DecompressionBombError:
        raise BadInput(too_large) from None
    except UnidentifiedImageError:
        raise BadInput(f"{name} is not an image in one of these formats: {', '.join(FORMATS)}.") from None
    except (OSError, SyntaxError) as error:
        raise BadInput(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if upright.mode.startswith("I;16"):  # Pillow's own conversion would clip 16-bit grey to white
        upright = Pillow.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    return np.ascontiguousarray(np.asarray(upright.convert("RGB"))[..., ::-1])
