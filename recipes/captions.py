"""Trains the starter captioner: python -m recipes.captions SETS HOME [KEY=VALUE]...

It learns from Flickr8k's official training split, and its checkpoint is chosen on the development split.
"""

import argparse
from pathlib import Path

from benchmarks.captions import flickr8k
from benchmarks.product import Product
from vision.captioning.kind import STARTER_ENCODER


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("home", type=Path, help="a CROWDLENS_HOME for the dataset, the run and the model")
    parser.add_argument("changes", nargs="*", metavar="KEY=VALUE", help="parameters to change")
    args = parser.parse_args()
    crowdlens = Product(args.home)
    changes = [f"--set={change}" for change in (f"encoder={STARTER_ENCODER}", *args.changes)]
    print(
        *crowdlens.run("train", "double-lstm", "--dataset", flickr8k(crowdlens, args.sets), *changes).lines,
        sep="",
    )


if __name__ == "__main__":
    main()
