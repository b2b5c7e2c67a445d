"""Camera faults, and what only looks like one, on altered real footage: python -m benchmarks.faults."""

import tempfile
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np

from benchmarks import pets
from benchmarks.figures import Figure, report
from benchmarks.product import DATA, Product, product
from vision.arrays import Image
from vision.simulation import mishaps
from vision.video import Video, write_video

PLATFORM = DATA / "platform_704x576.mp4"
RATE, SIZE = 10, (352, 288)
ONSET_S, LENGTH_S, EMPTY_S = 8, 24, 70
FAULTS = {"black": "black", "covered": "covered", "blue_screen": "no_signal", "snow": "no_signal"}
FAULTS |= {"frozen": "frozen", "turned": "moved", "cut": "moved"}
HARMLESS = ("night", "flickering", "shaking", "train")


def _pictures(clip: Path, seconds: float) -> list[Image]:
    frames = takewhile(lambda frame: frame.t < seconds, Video(clip).frames())
    by_step = {int(frame.t * RATE): frame.bgr(SIZE) for frame in frames}
    return [by_step[max(step for step in by_step if step <= wanted)] for wanted in range(int(seconds * RATE))]


def altered(folder: Path) -> Iterator[tuple[str, Path]]:
    platform, street, onset = _pictures(PLATFORM, LENGTH_S), _pictures(pets.CLIP, LENGTH_S), ONSET_S * RATE
    after = {"frozen": [platform[onset]] * (len(platform) - onset), "cut": street[onset:]}
    for name in (*FAULTS, *HARMLESS):
        rest = after.get(name) or [
            getattr(mishaps, name)(picture, step / RATE) for step, picture in enumerate(platform[onset:])
        ]
        pictures = [mishaps.clocked(one, step / RATE) for step, one in enumerate(platform[:onset] + rest)]
        write_video(folder / f"{name}.mp4", pictures, RATE)
        yield name, folder / f"{name}.mp4"
    empty = np.median(street[::5], axis=0).astype(np.uint8)
    write_video(folder / "empty.mp4", street[:onset] + [empty] * (EMPTY_S * RATE), RATE)
    yield "a still, empty view", folder / "empty.mp4"


def figures(crowdlens: Product) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for name, clip in altered(Path(folder)):
            result, variant = crowdlens.analyse(clip), FAULTS.get(name)
            raised = [found["raised"] for found in result["incidents"] if found["variant"] == variant]
            if variant:
                delay_s = min(raised, default=float("inf")) - ONSET_S
                yield Figure(f"{name}: seconds until “{variant}” is raised", delay_s, at_least=0, at_most=15)
            if variant and variant != "moved":
                zeros = sum(sample["count"] < 0.5 for sample in result["samples"])
                yield Figure(f"{name}: samples that record nobody", zeros, at_most=0)
            yield Figure(f"{name}: other incidents", len(result["incidents"]) - len(raised[:1]), at_most=0)


if __name__ == "__main__":
    with product() as installed:
        report(figures(installed))
