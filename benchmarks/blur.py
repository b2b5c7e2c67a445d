"""The share of true heads that exports hide: python -m benchmarks.blur [SETS]."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from benchmarks import pets
from benchmarks.figures import Figure, report
from vision.arrays import Floats, Image
from vision.boxes import BODY, HEAD, around, head_heights, heads_of, sizes
from vision.formats import public_sets
from vision.images import read_image
from vision.people import HEAD_ASPECT
from vision.privacy.blurring import Mask, in_pixels, masked
from vision.starter.models import PEOPLE
from vision.video import Video

HIDDEN_AREA = 0.9
MAX_SAMPLES_ACROSS = 8  # A blur that leaves more than this of a head does not count.
MALL_HEAD_PX = 10  # Mall gives points alone.
SCUT_EVERY, MALL_EVERY = 3, 10


def _hidden(strengths: Mask, xyxy: Floats) -> Iterator[bool]:
    boxes = np.maximum(np.rint(xyxy), 0).astype(int).tolist()
    for (x1, y1, x2, y2), width in zip(boxes, sizes(xyxy)[:, 0], strict=True):
        if (patch := strengths[y1:y2, x1:x2].astype(int)).size:
            yield ((patch > 0) & (width / 2**patch <= MAX_SAMPLES_ACROSS)).mean() >= HIDDEN_AREA


def _figures(name: str, pictures: Iterable[tuple[float, Image]], heads: Iterable[Floats]) -> Iterator[Figure]:
    hidden: list[bool] = []
    areas = []
    for (_, bgr, mask), xyxy in zip(masked(pictures, [PEOPLE.load()]), heads, strict=True):
        hidden += _hidden(in_pixels(mask, (bgr.shape[1], bgr.shape[0])), xyxy)
        areas.append((mask > 0).mean())
    yield Figure(
        f"{name}: heads hidden, of {len(hidden):,} in {len(areas)} pictures", float(np.mean(hidden)), 0.95
    )
    yield Figure(f"{name}: share of the picture blurred", float(np.mean(areas)))


def video() -> Iterator[Figure]:
    """PETS gives bodies, so a head is taken to be the top of one."""
    bodies = [np.vstack(truth) for truth in pets.truths()]
    heads = (around(heads_of(BODY, xyxy), head_heights(xyxy)[:, None] * [HEAD_ASPECT, 1]) for xyxy in bodies)
    return _figures("PETS", ((frame.t, frame.bgr()) for frame in Video(pets.CLIP).frames()), heads)


def stills(sets: Path) -> Iterator[Figure]:
    """They are a minute apart, so that nothing is held from one to the next."""
    scut = islice(public_sets.scut_head(sets / "scut_head", "test"), 0, None, SCUT_EVERY)
    mall = islice(public_sets.mall(sets / "mall", "test"), 0, None, MALL_EVERY)
    for name, rows in (
        ("SCUT-HEAD test", [(path, people.parts_xyxy[:, HEAD]) for path, people in scut]),
        ("Mall test", [(path, around(people.heads_xy, np.full(2, MALL_HEAD_PX))) for path, people in mall]),
    ):
        pictures = ((60.0 * number, read_image(path)) for number, (path, _) in enumerate(rows))
        yield from _figures(name, pictures, (xyxy for _, xyxy in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="?", help="the full public sets, to score their test images")
    sets = parser.parse_args().sets
    report(chain(video(), stills(sets) if sets else ()))


if __name__ == "__main__":
    main()
