"""The encoder's features of labelled frames, worked out once and kept by the frame's content."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from vision.captioning.encoder import Encoder
from vision.images import read_image
from vision.kinds.items import Item
from vision.threads import in_threads


def feature_files(items: Sequence[Item], encoder_file: Path, side_px: int, cache: Path) -> Iterator[Path]:
    """A file for each item, so that a set may be larger than the memory."""
    folder = cache / "captioning" / hashlib.sha256(encoder_file.read_bytes()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    encode = Encoder(encoder_file, side_px)

    def file_of(item: Item) -> Path:
        file = folder / f"{item.checksum}.npy"
        if not file.exists():
            partial = folder / f"{secrets.token_hex(8)}.partial.npy"
            np.save(partial, encode(read_image(item.path)).astype(np.float16))
            partial.replace(file)
        return file

    return in_threads(file_of, items)
