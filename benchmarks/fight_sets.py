"""The public clips that fight models learn from, and training on them through the commands."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.product import DATA, Product

VIOLENT_FLOWS, SURVEILLANCE, ORDINARY = "violent_flows", "surveillance_fights", "ordinary_crowds"


def folder_of(name: str, sets: Path) -> Path:
    return DATA / name if name == ORDINARY else sets / name


def import_sets(crowdlens: Product, sets: Path) -> list[str]:
    """Each becomes a dataset named as its folder is."""
    with tempfile.TemporaryDirectory() as work:
        # Clips whose names begin alike may be of one camera.
        rows = [f"{clip.name},{clip.stem.split('_')[0]}\n" for clip in (DATA / ORDINARY).glob("*.mp4")]
        tables = {name: DATA / "splits" / f"{name}.csv" for name in (VIOLENT_FLOWS, SURVEILLANCE)}
        tables[ORDINARY] = Path(work, "sources.csv")
        tables[ORDINARY].write_text("".join(["file,source\n", *rows]))
        for name, table in tables.items():
            crowdlens.run("import_labels", folder_of(name, sets), "--dataset", name, "--sources", table)
    return list(tables)


def train(crowdlens: Product, datasets: Sequence[str], *options: str) -> Any:
    chosen = [f"--dataset={name}" for name in datasets]
    run = crowdlens.run(
        "train", "fight-fusion", *chosen, "--test-share=0", "--validation-share=0", "--json", *options
    )
    return json.loads("".join(run.lines))
