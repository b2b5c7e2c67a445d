"""ShanghaiTech: a MATLAB file of head points for each image, in folders by part and split."""

import posixpath
import re
from collections.abc import Iterator

from vision.arrays import Floats
from vision.formats.matlab import from_centres, head_shapes, variable
from vision.formats.sheets import Sheet
from vision.formats.source import Source, split_named


def recognises(source: Source, name: str, text: str) -> bool:
    return bool(re.search(r"(^|/)GT_[^/]+\.mat$", name, re.IGNORECASE))


def heads(content: bytes) -> Floats:
    return from_centres(variable(content, "image_info")[0, 0][0, 0]["location"])


def read(source: Source, file: str) -> Iterator[Sheet]:
    # Each of the four folders has an IMG_1.
    around = [source.archive.title.removesuffix(".zip"), *file.split("/")[:-1]]
    folders = [part for part in dict.fromkeys(around) if re.match(r"part_[AB]|(train|test)_data", part, re.I)]
    name = "/".join([*folders, posixpath.basename(file)[3:-4]])
    shapes = head_shapes(heads(source.archive.read(file)))
    beside = posixpath.join(posixpath.dirname(posixpath.dirname(file)), "images", posixpath.basename(name))
    path = f"{beside}.jpg" if f"{beside}.jpg" in source.archive else None
    sheet = Sheet(file, name, "point", split=split_named(posixpath.dirname(file)), shapes=shapes, path=path)
    # With its own folder of images, one that is missing must not be taken from another part's.
    sheet.sought = bool(source.files_in(posixpath.dirname(beside)))
    yield sheet
