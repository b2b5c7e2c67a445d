"""Mall: one MATLAB file with the head points of every frame of one camera."""

import posixpath
from collections.abc import Iterator

from vision.arrays import Floats
from vision.formats.matlab import from_centres, head_shapes, variable
from vision.formats.sheets import Sheet
from vision.formats.source import Source

TRAIN_FRAMES = 800


def recognises(source: Source, name: str, text: str) -> bool:
    return posixpath.basename(name).lower() == "mall_gt.mat"


def heads(content: bytes) -> list[Floats]:
    """For each frame, from the first."""
    return [from_centres(frame[0, 0]["loc"]) for frame in variable(content, "frame")[0]]


def split_of(number: int) -> str:
    return "train" if number <= TRAIN_FRAMES else "test"


def read(source: Source, file: str) -> Iterator[Sheet]:
    for number, heads_xy in enumerate(heads(source.archive.read(file)), 1):
        sheet = Sheet(
            file, f"seq_{number:06}.jpg", "point", split=split_of(number), shapes=head_shapes(heads_xy)
        )
        sheet.sequence, sheet.number = "mall", number - 1
        yield sheet
