"""The acf kind's figures, through `train` and `evaluate`: python -m benchmarks.acf SETS [--home HOME]."""

import argparse
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks import sets
from benchmarks.figures import Figure, report
from benchmarks.product import Product, product


def _scores(crowdlens: Product, tested_on: str, *options: str) -> dict[str, Any]:
    model = json.loads("".join(crowdlens.run("train", "acf", *options, "--no-compare", "--json").lines))[
        "model"
    ]
    lines = crowdlens.run("evaluate", model, "--dataset", tested_on, "--json").lines
    return dict(json.loads("".join(lines))["scores"])


def other_cameras(crowdlens: Product, folder: Path) -> Iterator[Figure]:
    names = [
        make(crowdlens, folder) for make in (sets.shanghaitech_bodies, sets.mall_bodies, sets.clip_bodies)
    ]
    options = [*(f"--dataset={name}" for name in names), "--model-labelled", "--test-share=0"]
    scores = _scores(crowdlens, sets.pets_whole(crowdlens), *options)
    yield Figure("PETS body AP50, trained on other cameras", scores["ap50_body"], at_least=0.77)
    yield Figure("PETS count MAE, trained on other cameras", scores["mae"])
    yield Figure("PETS frames a second on one core", scores["frames_per_s"], at_least=15)


def same_camera(crowdlens: Product) -> Iterator[Figure]:
    name = sets.pets_halves(crowdlens)
    scores = _scores(crowdlens, name, f"--dataset={name}")
    yield Figure("PETS second half body AP50, trained on the first", scores["ap50_body"], at_least=0.77)
    yield Figure("PETS second half count MAE, trained on the first", scores["mae"])


def heads(crowdlens: Product, folder: Path) -> Iterator[Figure]:
    name = sets.scut_head(crowdlens, folder)
    scores = _scores(crowdlens, name, f"--dataset={name}", "--set=frames=200")
    yield Figure("SCUT-HEAD test head AP50", scores["ap50_head"])
    yield Figure("SCUT-HEAD frames a second on one core", scores["frames_per_s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("--home", type=Path, help="a CROWDLENS_HOME to keep the datasets and models in")
    args = parser.parse_args()
    with product() as fresh:
        crowdlens = Product(args.home) if args.home else fresh
        report(
            chain(other_cameras(crowdlens, args.sets), same_camera(crowdlens), heads(crowdlens, args.sets))
        )


if __name__ == "__main__":
    main()
