"""The public sets that the starter model is trained and scored on, each in its published layout."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np

from vision.arrays import Floats
from vision.boxes import HEAD, sizes
from vision.formats import mall as mall_format
from vision.formats import shanghaitech as shanghaitech_format
from vision.formats import voc
from vision.people import People

Split = Literal["train", "test"]


def shanghaitech(root: Path, part: str, split: Split) -> Iterator[tuple[Path, People]]:
    folder = root / f"part_{part}" / f"{split}_data"
    for image in sorted((folder / "images").glob("*.jpg"), key=lambda path: int(path.stem[4:])):
        labels = folder / "ground-truth" / f"GT_{image.stem}.mat"
        yield image, People.from_points(shanghaitech_format.heads(labels.read_bytes()))


def mall(root: Path, split: Split) -> Iterator[tuple[Path, People]]:
    frames = mall_format.heads((root / "mall_gt.mat").read_bytes())
    for image in sorted((root / "frames").glob("seq_*.jpg")):
        number = int(image.stem[4:])
        if mall_format.split_of(number) == split:
            yield image, People.from_points(frames[number - 1])


def scut_head(root: Path, split: Split) -> Iterator[tuple[Path, People]]:
    """The official split is lost, so the last tenth of each part by name is for test."""
    for part in "AB":
        files = sorted((root / "Annotations").glob(f"Part{part}_*.xml"))
        first_test = len(files) - len(files) // 10
        for file in files[:first_test] if split == "train" else files[first_test:]:
            shapes = voc.parse(file.read_text("utf-8"), file.name).shapes
            # The set's corners are taken as they are written, whatever the class.
            heads = np.reshape([shape.xy for shape in shapes], (-1, 4)) + voc.FIRST_PIXEL
            image = root / "JPEGImages" / f"{file.stem}.jpg"
            yield image, People.from_boxes(HEAD, heads[(sizes(heads) > 1).all(axis=1)])


def model_labelled_bodies(file: Path) -> dict[tuple[str, str, int | None], Floats]:
    """Rows of x1, y1, x2, y2, score, by set, path within the set, and frame (None for a still)."""
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        rows = map(json.loads, lines)
        return {(r["set"], r["path"], r.get("frame")): np.reshape(r["boxes"], (-1, 5)) for r in rows}
