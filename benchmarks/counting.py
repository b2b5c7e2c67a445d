"""Each counting kind, through `train` and `evaluate`: python -m benchmarks.counting SETS HOME.

A model that HOME already has is scored again, not trained again.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from benchmarks import sets as imported
from benchmarks.figures import Figure, report
from benchmarks.product import Product


def _scores(crowdlens: Product, model: str, dataset: str) -> dict[str, float]:
    return dict(
        json.loads(crowdlens.run("evaluate", model, "--dataset", dataset, "--json").lines[0])["scores"]
    )


def _trained(crowdlens: Product, name: str, kind: str, *options: str) -> str:
    done = crowdlens.home / "trained" / name
    if not done.exists():
        crowdlens.run("train", kind, "--name", name, "--no-compare", *options)
        done.parent.mkdir(exist_ok=True)
        done.touch()
    return name


def mall(crowdlens: Product, sets: Path) -> Iterator[Figure]:
    dataset, found = imported.mall(crowdlens, sets), {}
    own = f"--dataset={dataset}"
    elsewhere = [
        *(
            f"--dataset={make(crowdlens, sets)}"
            for make in (imported.shanghaitech_bodies, imported.clip_bodies)
        ),
        *(
            "--model-labelled",
            "--test-share=0",
            "--set=positives=12000",
            "--set=negatives=7000",
            "--set=frames=200",
        ),
    ]
    for name, kind, options, target in (
        ("blocks", "block-regression", [own], 2.8),
        ("embedding", "embedding-svr", [own], 2.4),
        ("other-acf", "acf", elsewhere, None),
        ("fused", "fusion", [own, "--set=detector=other-acf", "--set=counter=blocks"], None),
        ("alexnet", "embedding-svr", [own, "--set=preset=alexnet-from-counts"], None),
    ):
        found[name] = _scores(crowdlens, _trained(crowdlens, name, kind, *options), dataset)
        if kind == "fusion":
            target = min(found[part]["mae"] for part in ("other-acf", "blocks"))
        yield Figure(f"Mall test MAE, {name}", found[name]["mae"], at_most=target)
        yield Figure(f"Mall test RMSE, {name}", found[name]["rmse"])
        yield Figure(f"Mall test frames within 5 people, {name}", found[name]["within_5"])
    best = min(found, key=lambda name: found[name]["mae"])
    yield Figure(f"The same for the best model, {best}", found[best]["within_5"], at_least=0.92)


def mcnn(crowdlens: Product, sets: Path) -> Iterator[Figure]:
    for part, values, target in (("B", [], 26.4), ("A", ["--set=preset=dense"], 110.2)):
        dataset = imported.shanghaitech(crowdlens, sets, part)
        scores = _scores(
            crowdlens,
            _trained(crowdlens, f"mcnn-{part.lower()}", "mcnn", f"--dataset={dataset}", *values),
            dataset,
        )
        yield Figure(f"ShanghaiTech {part} test MAE, mcnn", scores["mae"], at_most=target)
        yield Figure(f"ShanghaiTech {part} test RMSE, mcnn", scores["rmse"])


def fine_tuning(crowdlens: Product, sets: Path) -> Iterator[Figure]:
    """It is timed, so run it on an idle machine."""
    dataset = imported.pets_twenty(crowdlens, sets)
    run = crowdlens.run("train", "crowdnet", "--dataset", dataset, "--set", "preset=fine-tune", "--json")
    before, after = (
        _scores(crowdlens, model, dataset) for model in ("starter", json.loads(run.lines[0])["model"])
    )
    yield Figure("Fine-tuning on 20 frames of PETS, whole command, minutes", run.seconds / 60, at_most=5)
    for key, words in (("mae", "count MAE"), ("ap50_body", "body AP50")):
        yield Figure(f"Second half of PETS, {words} before", before[key])
        yield Figure(f"Second half of PETS, {words} after", after[key])
    yield Figure("Share of the count error that is gone", 1 - after["mae"] / before["mae"], at_least=1 / 3)


PARTS: dict[str, Callable[[Product, Path], Iterator[Figure]]] = {
    "mall": mall,
    "mcnn": mcnn,
    "fine-tuning": fine_tuning,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("home", type=Path, help="a CROWDLENS_HOME for the datasets and models")
    parser.add_argument("--only", choices=PARTS, action="append")
    args = parser.parse_args()
    report(chain.from_iterable(PARTS[name](Product(args.home), args.sets) for name in args.only or PARTS))


if __name__ == "__main__":
    main()
