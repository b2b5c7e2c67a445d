"""The starter model's accuracy, through `analyse` and `count`: python -m benchmarks.accuracy [SETS]."""

import argparse
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks import pets
from benchmarks.figures import Figure, report
from benchmarks.product import DATA, Product, product
from vision.boxes import BODY, HEAD, PARTS, Boxes
from vision.formats import public_sets
from vision.metrics.counts import score_counts
from vision.metrics.detection import average_precision
from vision.video import Video

PETS_CROSSINGS = {"560,0,560,576": {"in": 15, "out": 19}, "250,0,250,576": {"in": 8, "out": 12}}
# Nobody stands in one place through these clips of one camera, so the median of their frames is empty.
EMPTIED_CLIPS = {
    "PETS": "pets2009/s2l1.mp4",
    "UMN's lawn": "dispersal/umn_[12].mp4",
    "UMN's hall": "dispersal/umn_[3-8].mp4",
}
# These test images of part A are also in its training split, under other names, so the starter has seen them.
SEEN_IN_TRAINING = {"IMG_40", "IMG_82", "IMG_142", "IMG_173", "IMG_181"}


def _boxes(result: Any, part: int) -> Boxes:
    rows = np.reshape(
        [[*box["xyxy"], box["score"]] for box in result["boxes"] if box["part"] == PARTS[part]], (-1, 5)
    )
    return Boxes(rows[:, :4], rows[:, 4], np.full(len(rows), part))


def unseen_camera(crowdlens: Product) -> Iterator[Figure]:
    video, truths = Video(pets.CLIP), pets.truths()
    result = crowdlens.analyse(video.path, *(f"--line={line}" for line in PETS_CROSSINGS))
    true_counts = [sum(map(len, truths[round(sample["t"] * video.rate)])) for sample in result["samples"]]
    counts = score_counts([sample["count"] for sample in result["samples"]], true_counts)
    yield Figure("PETS count MAE", counts.mae, at_most=0.75)
    yield Figure("PETS count correlation", counts.correlation, at_least=0.85)
    for (line, truth), found in zip(PETS_CROSSINGS.items(), result["lines"], strict=True):
        for way, true in truth.items():
            yield Figure(f"PETS line {line}, {way} (true: {true})", found[way], true - 2, true + 2)

    stills = [crowdlens.home / f"pets_{number}.bmp" for number in range(video.frame_count)]
    for still, frame in zip(stills, video.frames(), strict=True):
        cv2.imwrite(str(still), frame.bgr())
    frames = (
        (_boxes(found, BODY), *true) for found, true in zip(crowdlens.count(stills), truths, strict=True)
    )
    yield Figure("PETS body AP50", average_precision(frames), at_least=0.88)


def empty_views(crowdlens: Product) -> Iterator[Figure]:
    for name, pattern in EMPTIED_CLIPS.items():
        frames = chain.from_iterable(Video(clip).frames() for clip in sorted(DATA.glob(pattern)))
        median = np.median([frame.bgr() for frame in islice(frames, 0, None, 15)], axis=0)
        still = crowdlens.home / "empty.png"
        cv2.imwrite(str(still), median.astype(np.uint8))
        yield Figure(f"Count in the empty view of {name}", crowdlens.count([still])[0]["count"], at_most=0.5)


def test_splits(crowdlens: Product, sets: Path) -> Iterator[Figure]:
    part_a = public_sets.shanghaitech(sets / "shanghaitech", "A", "test")
    for name, split, target in (
        ("Mall", public_sets.mall(sets / "mall", "test"), 3.5),
        ("ShanghaiTech B", public_sets.shanghaitech(sets / "shanghaitech", "B", "test"), 14),
        ("ShanghaiTech A", (row for row in part_a if row[0].stem not in SEEN_IN_TRAINING), None),
    ):
        images, people = zip(*split, strict=True)
        counts = score_counts(
            [found["count"] for found in crowdlens.count(list(images))], list(map(len, people))
        )
        yield Figure(f"{name} test MAE ({len(images)} images)", counts.mae, at_most=target)
        yield Figure(f"{name} test RMSE", counts.rmse)
    images, people = zip(*public_sets.scut_head(sets / "scut_head", "test"), strict=True)
    frames = (
        (_boxes(found, HEAD), true.parts_xyxy[:, HEAD], true.ignored_xyxy)
        for found, true in zip(crowdlens.count(list(images)), people, strict=True)
    )
    yield Figure(f"SCUT-HEAD test head AP50 ({len(images)} images)", average_precision(frames))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="?", help="the full public sets, to score their test splits")
    sets = parser.parse_args().sets
    with product() as crowdlens:
        report(
            chain(
                unseen_camera(crowdlens), empty_views(crowdlens), test_splits(crowdlens, sets) if sets else ()
            )
        )


if __name__ == "__main__":
    main()
