"""The stored images of frames. Nothing here uses the database, so it may run in several threads."""

import hashlib
import secrets
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from footage.ranges import file_response
from vision.errors import BadInput

if TYPE_CHECKING:
    from annotation.models import Frame
    from vision.frames.fitting import Fitted

MAX_STILL_MB = 100
THUMBNAIL_SIZE = (352, 288)
CACHED = "private, max-age=604800, immutable"


class StoredImage(NamedTuple):
    image: str
    size: tuple[int, int]
    source_size: tuple[int, int]
    orientation: int
    checksum: str
    signature: bytes

    @property
    def scale(self) -> tuple[float, float]:
        """What takes x and y of the upright source to the stored image."""
        return self.size[0] / self.source_size[0], self.size[1] / self.source_size[1]

    @property
    def fields(self) -> dict[str, Any]:
        """What a Frame records of its image."""
        sizes = zip(
            ("width", "height", "source_width", "source_height"), self.size + self.source_size, strict=True
        )
        return {"image": self.image, "checksum": self.checksum, "signature": self.signature, **dict(sizes)}


def store_still(source: Path | bytes, keep_size: bool, name: str = "", folder: str = "frames") -> StoredImage:
    from vision.frames.fitting import fit_still

    name = name or (source.name if isinstance(source, Path) else "The file")
    try:
        if (source.stat().st_size if isinstance(source, Path) else len(source)) > MAX_STILL_MB * 1e6:
            raise BadInput(f"{name} is over the limit of {MAX_STILL_MB} MB.")
        content = source.read_bytes() if isinstance(source, Path) else source
    except OSError as error:
        raise BadInput(f"{name} cannot be read: {error.strerror}.") from None
    return store_image(fit_still(content, name, keep_size), checksum_of(content), folder)


def store_image(fitted: "Fitted", checksum: str, folder: str = "frames") -> StoredImage:
    key = secrets.token_hex(12)
    image = default_storage.save(f"{folder}/{key}{fitted.suffix}", ContentFile(fitted.content))
    return StoredImage(image, fitted.size, fitted.source_size, fitted.orientation, checksum, fitted.signature)


def folder_of(dataset_id: int) -> str:
    """Images that a killed job left without a frame lie here too, and so go with their dataset."""
    return f"frames/dataset-{dataset_id}"


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def discard_images(images: Iterable[str]) -> None:
    for image in images:
        default_storage.delete(image)


def image_response(request: HttpRequest, image: str) -> HttpResponseBase:
    response = file_response(request, image, "image/png" if image.endswith(".png") else "image/jpeg")
    response["Cache-Control"] = CACHED
    return response


def thumbnail_response(image: str) -> HttpResponse:
    """Decoding at reduced size costs no more than the rest of the request, so thumbnails are not stored."""
    from PIL import Image

    response = HttpResponse(content_type="image/jpeg", headers={"Cache-Control": CACHED})
    with default_storage.open(image) as file, Image.open(file) as picture:
        picture.thumbnail(THUMBNAIL_SIZE, reducing_gap=1)
        picture.save(cast(IO[bytes], response), "JPEG", quality=80)
    return response


def image_url(frame: "Frame", view: str = "annotation:frame_image") -> str:
    """With the file's name in it, since after a backup is restored an id may come to mean another frame."""
    return f"{reverse(view, args=[frame.pk])}?v={PurePosixPath(str(frame.image.name)).stem[:8]}"
