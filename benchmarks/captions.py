"""The starter captioner: python -m benchmarks.captions flickr8k SETS HOME | clips [SHEET.jpg] | time."""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure, report
from benchmarks.product import DATA, Product, product
from benchmarks.speed import CLIP, CORES

# Model-labelled: a model compared each caption with its frame. Any untrue detail makes a caption false.
VERDICTS = Path(__file__).with_name("caption_verdicts.csv")
TARGETS = {"bleu_4": 0.22, "cider": 0.55}
RUNS = 9
TILE, COLUMNS = (480, 360), 4
ANALYSE = """
import sys
from portal.cli import main
from vision.starter.models import STARTERS
if sys.argv.pop(1) == "without":
    del STARTERS["captioner"]
main()
"""


def flickr8k(crowdlens: Product, sets: Path) -> str:
    """Imports the 8,000 photos of the official splits, and gives the dataset's name."""
    splits = DATA / "splits" / "flickr8k"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(splits, folder, dirs_exist_ok=True)
        for listing in splits.glob("*Images.txt"):
            for name in listing.read_text().split():
                shutil.copy(sets / "flickr8k" / "images" / name, folder)
        crowdlens.run("import_labels", folder, "--dataset", "flickr8k")
    return "flickr8k"


def scores(crowdlens: Product, sets: Path) -> Iterator[Figure]:
    def scored(*command: str) -> Any:
        return json.loads("".join(crowdlens.run(*command, "--dataset", dataset, "--json").lines))["scores"]

    dataset = flickr8k(crowdlens, sets)
    double = scored("evaluate", "starter-captions")
    yield from (Figure(f"Flickr8k test, {key}", value, TARGETS.get(key)) for key, value in double.items())
    single = scored("train", "double-lstm", "--set=preset=single", "--no-compare")
    yield from (Figure(f"The single LSTM, {key}", value) for key, value in single.items())
    yield from (Figure(f"Lead over the single LSTM, {key}", double[key] - single[key], 0) for key in TARGETS)


def clips(crowdlens: Product, sheet: Path | None) -> Iterator[Figure]:
    with VERDICTS.open(encoding="utf-8") as file:
        verdicts = {(row["clip"], row["of"], row["caption"]): row["verdict"] for row in csv.DictReader(file)}
    outcomes: Counter[str] = Counter()
    shown = []
    for clip in sorted(
        clip for name in ("ordinary_crowds", "dispersal") for clip in (DATA / name).glob("*.mp4")
    ):
        result = crowdlens.analyse(clip)
        wanted = 1 + sum(incident["kind"] != "fault" for incident in result["incidents"])
        outcomes["withheld"] += wanted - len(result["captions"])
        for caption in result["captions"]:
            key = (clip.stem, "incident" if caption["incident"] else "recording", caption["text"])
            outcomes[verdicts.get(key, "unjudged")] += 1
            shown.append((clip, caption["t"], caption["text"]))
            print(*key, verdicts.get(key, "unjudged"), sep=",", file=sys.stderr)
    if sheet:
        _draw(shown, sheet)
    yield from (Figure(f"Captions, {name}", outcomes[name]) for name in ("true", "false", "withheld"))
    yield Figure("Captions with no verdict yet", outcomes["unjudged"], at_most=0)
    yield Figure("Share shown", len(shown) / outcomes.total(), at_least=0.5)
    yield Figure(
        "Share true of those shown, model-labelled", outcomes["true"] / max(len(shown), 1), at_least=0.9
    )


def _draw(shown: list[tuple[Path, float, str]], sheet: Path) -> None:
    from PIL import Image, ImageDraw

    from vision.video import Video

    width, height = TILE[0], TILE[1] + 40
    picture = Image.new("RGB", (COLUMNS * width, -(-len(shown) // COLUMNS) * height), "white")
    for place, (clip, t, text) in enumerate(shown):
        x, y = place % COLUMNS * width, place // COLUMNS * height
        picture.paste(Image.fromarray(next(Video(clip).frames(t)).bgr(TILE)[..., ::-1]), (x, y))
        ImageDraw.Draw(picture).text(
            (x + 4, y + TILE[1]), f"{clip.stem}, {t:.1f} s\n{text}", "black", font_size=15
        )
    picture.save(sheet)


def time_added(crowdlens: Product) -> Iterator[Figure]:
    """Whole processes, with and without a captioner in turn. Run it idle."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    crowdlens.analyse(CLIP)
    seconds: dict[str, list[float]] = {"without": [], "with": []}
    for run in range(RUNS):
        for way, times in seconds.items():
            command = [sys.executable, "-c", ANALYSE, way, "analyse", str(CLIP), f"--camera={way} {run}"]
            started = time.perf_counter()
            subprocess.check_output(command, env=os.environ | {"CROWDLENS_HOME": str(crowdlens.home)})
            times.append(time.perf_counter() - started)
    without, with_captions = map(statistics.median, seconds.values())
    yield Figure(f"analyse without a captioner, seconds (median of {RUNS})", without)
    yield Figure("analyse with the starter captioner, seconds", with_captions)
    yield Figure("Share added by captioning", with_captions / without - 1, at_most=0.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    scoring = parts.add_parser("flickr8k", help="score it, and train the single LSTM to compare")
    scoring.add_argument("sets", type=Path, help="the folder of the full public sets")
    scoring.add_argument("home", type=Path, help="a CROWDLENS_HOME to work in")
    parts.add_parser("clips", help="how true it is of CCTV").add_argument("sheet", type=Path, nargs="?")
    parts.add_parser("time", help="what it adds to an analysis")
    args = parser.parse_args()
    if args.part == "flickr8k":
        report(scores(Product(args.home), args.sets))
    with product() as installed:
        report(clips(installed, args.sheet) if args.part == "clips" else time_added(installed))


if __name__ == "__main__":
    main()
