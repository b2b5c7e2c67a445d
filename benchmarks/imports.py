"""The full public sets through `import_labels`, for speed and loss: python -m benchmarks.imports SETS."""

import argparse
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from scipy.io import loadmat

from benchmarks.figures import Figure, report
from benchmarks.product import product


def labels_in(name: str, root: Path) -> int:
    """Counted without the product's readers, from each set's own totals where it has them."""
    if name == "shanghaitech":
        return sum(
            int(loadmat(file)["image_info"][0, 0][0, 0]["number"].item()) for file in root.rglob("*.mat")
        )
    if name == "mall":
        return int(loadmat(root / "mall_gt.mat")["count"].astype(int).sum())
    return sum(file.read_bytes().count(b"<bndbox>") for file in root.rglob("*.xml"))


def figures(sets: Path) -> Iterator[Figure]:
    for name, title in (("shanghaitech", "ShanghaiTech"), ("mall", "Mall"), ("scut_head", "SCUT-HEAD")):
        frames, labels = len(list((sets / name).rglob("*.jpg"))), labels_in(name, sets / name)
        with product() as crowdlens:
            crowdlens.run("migrate")
            run = crowdlens.run("import_labels", sets / name, "--dataset", name, "--json")
            with closing(sqlite3.connect(crowdlens.home / "database" / "crowdlens.sqlite3")) as database:
                query = "SELECT COUNT(*), SUM(people_count) FROM annotation_frame"
                stored_frames, stored_labels = database.execute(query).fetchone()
        skipped = [note for note in json.loads(run.lines[0])["notes"] if note["action"] == "skipped"]
        yield Figure(
            f"{title}: frames a second, of {frames:,}, as a whole process", frames / run.seconds, 200
        )
        yield Figure(f"{title}: peak memory, MB", run.peak_mb)
        yield Figure(f"{title}: labels reported as skipped, of {labels:,}", sum(n["labels"] for n in skipped))
        for unit, held, stored in (("frames", frames, stored_frames), ("labels", labels, stored_labels)):
            unaccounted = held - stored - sum(note[unit] for note in skipped)
            yield Figure(f"{title}: {unit} neither stored nor reported", abs(unaccounted), at_most=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder that holds shanghaitech/, mall/ and scut_head/")
    report(figures(parser.parse_args().sets))


if __name__ == "__main__":
    main()
