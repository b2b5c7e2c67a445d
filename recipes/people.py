"""Trains the starter's CrowdNet: python -m recipes.people SETS HOME [KEY=VALUE]...

No test split, and no frame of PETS or UMN, is among its data.
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import sets as imported
from benchmarks.product import DATA, Product
from benchmarks.sets import FULLY_LABELLED_CLIPS, LABELLING_MODEL, SURE, Still, clip_stills
from recipes.nobody import animal_photos, mosaics
from vision.formats import public_sets
from vision.people import People, with_bodies
from vision.simulation.crowd import random_frame

VALIDATION_FRAMES = 30  # at the end of each counting set's training split
SIMULATED_FRAMES = 300
ALSO_IN_TEST = {f"IMG_{number}" for number in (2, 60, 97, 121, 139, 154)}  # of ShanghaiTech A


def _with_bodies(root: Path, rows: Iterable[tuple[Path, People]]) -> Iterator[Still]:
    bodies = imported.model_labelled(root.name)
    for path, people in rows:
        if (boxes := bodies.get((path.relative_to(root).as_posix(), None))) is not None:
            people = with_bodies(people, boxes[boxes[:, 4] >= SURE, :4])
        yield Still(path.name, path, people, "train")


def _datasets(sets: Path) -> dict[str, Iterable[Still]]:
    shanghaitech, mall, scut_head = (sets / name for name in ("shanghaitech", "mall", "scut_head"))
    part = partial(public_sets.shanghaitech, shanghaitech, split="train")
    counted = {
        "shanghaitech-a": (shanghaitech, [row for row in part("A") if row[0].stem not in ALSO_IN_TEST]),
        "shanghaitech-b": (shanghaitech, list(part("B"))),
        "mall": (mall, list(public_sets.mall(mall, "train"))),
    }
    bodied = {Path(path).name for path, _ in imported.model_labelled("scut_head")}
    heads = (row for row in public_sets.scut_head(scut_head, "train") if row[0].name in bodied)
    photos = animal_photos(sets / "flickr8k" / "images", DATA / "splits" / "flickr8k")
    nobody, ordinary = People.from_points(np.zeros((0, 2))), DATA / "ordinary_crowds"
    return {
        **{name: _with_bodies(root, rows[:-VALIDATION_FRAMES]) for name, (root, rows) in counted.items()},
        # With their head points alone, since a run validates on no model's labels.
        "validation": (
            Still(f"{name}-{path.name}", path, people, "val")
            for name, (_, rows) in counted.items()
            for path, people in rows[-VALIDATION_FRAMES:]
        ),
        "scut-head": _with_bodies(scut_head, heads),
        "fight-frames": clip_stills(sets / "surveillance_fights", bool),
        "pavements": clip_stills(ordinary, lambda clip: clip in FULLY_LABELLED_CLIPS),
        "crowds": clip_stills(ordinary, lambda clip: clip not in FULLY_LABELLED_CLIPS),
        "simulator": (Still(f"{seed}.png", *random_frame(seed), "train") for seed in range(SIMULATED_FRAMES)),
        "nobody": (Still(f"{n}.jpg", mosaic, nobody, "train") for n, mosaic in enumerate(mosaics(photos))),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("home", type=Path, help="a CROWDLENS_HOME for the datasets, the run and the model")
    parser.add_argument("changes", nargs="*", metavar="KEY=VALUE", help="parameters to change")
    args = parser.parse_args()
    crowdlens, options = Product(args.home), ["--model-labelled", "--test-share=0", "--validation-share=0"]
    for name, stills in _datasets(args.sets).items():
        model = "" if name in ("shanghaitech-a", "validation", "simulator", "nobody") else LABELLING_MODEL
        options += ["--dataset", imported.import_stills(crowdlens, f"starter-{name}", stills, 1, model)]
    for change in ("preset=starter", f"mix={Path(__file__).with_name('people_mix.json')}", *args.changes):
        options += ["--set", change]
    print(*crowdlens.run("train", "crowdnet", *options).lines, sep="")


if __name__ == "__main__":
    main()
