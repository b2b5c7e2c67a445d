"""Trains the starter model: python -m vision.starter.recipe SETS DATA WORK. Run it again to resume."""

import argparse
from collections import Counter
from pathlib import Path

from vision.crowdnet.crops import typical_pictures
from vision.crowdnet.export import save_model
from vision.crowdnet.network import CrowdNet
from vision.crowdnet.trainer import Settings, Trainer
from vision.starter.sources import training_sources, with_things

SETTINGS = Settings(steps=20_000, learning_rate=1.2e-3, compiled=True)
SMALL_CROPS_UNTIL = 12_000
# Small crops teach the fastest, but all of a small crop is near its edge, and a whole frame is not.
LARGE_CROPS = SETTINGS.model_copy(update={"crop_px": 448, "batch": 5})
REPORT_EVERY = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("data", type=Path, help="the folder that holds model_labelled and ordinary_crowds")
    parser.add_argument("work", type=Path, help="the folder for the checkpoint and the finished model")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    recent: Counter[str] = Counter()

    def report(step: int, losses: dict[str, float]) -> None:
        recent.update(losses)
        if step % REPORT_EVERY == 0:
            means = ", ".join(f"{name} {total / REPORT_EVERY:.3f}" for name, total in recent.items())
            print(f"step {step} of {SETTINGS.steps}: {means}", flush=True)
            recent.clear()

    checkpoint = args.work / "checkpoint.safetensors"
    sources = training_sources(args.sets, args.data)
    Trainer(CrowdNet(imagenet=True), SETTINGS, checkpoint).run(sources, report, until=SMALL_CROPS_UNTIL)
    network = Trainer(CrowdNet(), LARGE_CROPS, checkpoint).run(
        with_things(sources, args.sets, args.data), report
    )
    save_model(network, args.work / "model", typical_pictures(sources))


if __name__ == "__main__":
    main()
