"""Trains the starter's fight model: python -m recipes.fights SETS HOME.

No frame of PETS, UMN or the platform clip is among its data.
"""

import argparse
from pathlib import Path

from benchmarks.fight_sets import import_sets, train
from benchmarks.product import Product


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("home", type=Path, help="a CROWDLENS_HOME for the datasets, the run and the model")
    args = parser.parse_args()
    crowdlens = Product(args.home)
    print("Trained", train(crowdlens, import_sets(crowdlens, args.sets))["model"])


if __name__ == "__main__":
    main()
