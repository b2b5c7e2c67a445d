"""Counts people in stills, alike for the command and the API."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from vision.counting.stills import count_image
from vision.crowdnet.runtime import load_model
from vision.images import read_image


def count_stills(images: Iterable[tuple[str, str | IO[bytes]]], model_name: str) -> Iterator[dict[str, Any]]:
    """Each image is its name in the answer, and its path or open file."""
    model = load_model(model_name.strip().lower())
    for path, source in images:
        yield {"path": path, **count_image(model, read_image(source))}
