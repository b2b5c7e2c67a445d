"""Counts people in stills, alike for the command and the API."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from vision.counting.stills import count_image
from vision.images import read_image
from vision.starter.models import PEOPLE

MAX_THREADS = 4  # Each may hold a picture of 64 megapixels.


def count_stills(images: Iterable[tuple[str, str | IO[bytes]]], model_name: str) -> Iterator[dict[str, Any]]:
    """Each image is its name in the answer, and its path or open file."""
    model = PEOPLE.load()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        yield from pool.map(lambda each: {"path": each[0], **count_image(model, read_image(each[1]))}, images)
