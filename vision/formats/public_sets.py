"""The public sets that the starter model is trained and scored on, each in its published layout."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from defusedxml import ElementTree
from scipy.io import loadmat

from vision.arrays import Floats
from vision.boxes import HEAD, sizes
from vision.people import People

Split = Literal["train", "test"]
MALL_TRAIN_FRAMES = 800


def shanghaitech(root: Path, part: str, split: Split) -> Iterator[tuple[Path, People]]:
    folder = root / f"part_{part}" / f"{split}_data"
    for image in sorted((folder / "images").glob("*.jpg"), key=lambda path: int(path.stem[4:])):
        labels = loadmat(folder / "ground-truth" / f"GT_{image.stem}.mat")
        yield image, People.from_points(labels["image_info"][0, 0][0, 0]["location"] - 0.5)


def mall(root: Path, split: Split) -> Iterator[tuple[Path, People]]:
    frames = loadmat(root / "mall_gt.mat")["frame"][0]
    for image in sorted((root / "frames").glob("seq_*.jpg")):
        number = int(image.stem[4:])
        if (number <= MALL_TRAIN_FRAMES) == (split == "train"):
            yield image, People.from_points(frames[number - 1][0, 0]["loc"] - 0.5)


def scut_head(root: Path, split: Split) -> Iterator[tuple[Path, People]]:
    """The official split is lost, so the last tenth of each part by name is for test."""
    for part in "AB":
        files = sorted((root / "Annotations").glob(f"Part{part}_*.xml"))
        first_test = len(files) - len(files) // 10
        for file in files[:first_test] if split == "train" else files[first_test:]:
            corners = [
                [float(box.findtext(name, "")) for name in ("xmin", "ymin", "xmax", "ymax")]
                for box in ElementTree.parse(file).iter("bndbox")
            ]
            heads = np.reshape(corners, (-1, 4))
            image = root / "JPEGImages" / f"{file.stem}.jpg"
            yield image, People.from_boxes(HEAD, heads[(sizes(heads) > 1).all(axis=1)])


def model_labelled_bodies(file: Path) -> dict[tuple[str, str, int | None], Floats]:
    """Rows of x1, y1, x2, y2, score, by set, path within the set, and frame (None for a still)."""
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        rows = map(json.loads, lines)
        return {(r["set"], r["path"], r.get("frame")): np.reshape(r["boxes"], (-1, 5)) for r in rows}
