"""The stored images of frames. Nothing here uses the database, so it may run in several threads."""

import hashlib
import secrets
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from vision.errors import BadInput

if TYPE_CHECKING:
    from vision.frames.fitting import Fitted

MAX_STILL_MB = 100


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


def store_still(source: Path | bytes, keep_size: bool, name: str = "") -> StoredImage:
    from vision.frames.fitting import fit_still

    name = name or (source.name if isinstance(source, Path) else "The file")
    try:
        if (source.stat().st_size if isinstance(source, Path) else len(source)) > MAX_STILL_MB * 1e6:
            raise BadInput(f"{name} is over the limit of {MAX_STILL_MB} MB.")
        content = source.read_bytes() if isinstance(source, Path) else source
    except OSError as error:
        raise BadInput(f"{name} cannot be read: {error.strerror}.") from None
    return store_image(fit_still(content, name, keep_size), checksum_of(content))


def store_image(fitted: "Fitted", checksum: str) -> StoredImage:
    key = secrets.token_hex(12)
    image = default_storage.save(f"frames/{key[:2]}/{key}{fitted.suffix}", ContentFile(fitted.content))
    return StoredImage(image, fitted.size, fitted.source_size, fitted.orientation, checksum, fitted.signature)


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def thumbnail_name(image: str) -> str:
    return str(PurePosixPath(image).with_suffix(".small.jpg"))


def discard_images(images: Iterable[str]) -> None:
    for image in images:
        default_storage.delete(image)
        default_storage.delete(thumbnail_name(image))
