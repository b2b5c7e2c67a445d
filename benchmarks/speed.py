"""`analyse` as a whole process, against the 2016 MCNN alone: python -m benchmarks.speed. Run it idle."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import av

from benchmarks.figures import Figure, report
from benchmarks.product import DATA, Product, product

CLIP = DATA / "platform_704x576.mp4"
CORES = 2
RUNS = 5
LOOPS = 10


def loop(clip: Path, times: int, out: Path) -> float:
    """Writes the clip several times over, without encoding it again, and gives its own length in seconds."""
    with av.open(str(out), "w") as output:
        for turn in range(times):
            with av.open(str(clip)) as source:
                stream = source.streams.video[0]
                copy = output.streams.video[0] if turn else output.add_stream_from_template(stream)
                ticks = stream.duration or 0
                for packet in source.demux(stream):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + turn * ticks, packet.dts + turn * ticks
                        packet.stream = copy
                        output.mux(packet)
                seconds = float(ticks * (stream.time_base or 0))
    return seconds


def figures(crowdlens: Product) -> Iterator[Figure]:
    long_clip = crowdlens.home / "long.mp4"
    clip_s = loop(CLIP, LOOPS, long_clip)
    # Each run has a camera of its own, so that none can reuse the work of another.
    first, *runs = (crowdlens.run("analyse", CLIP, "--json", f"--camera=Run {n}") for n in range(RUNS + 1))
    long = crowdlens.run("analyse", long_clip, "--json")
    mcnn_s = float(subprocess.check_output([sys.executable, "-m", "benchmarks.mcnn_2016", CLIP]))
    seconds, peak_mb = statistics.median(run.seconds for run in runs), max(run.peak_mb for run in runs)
    yield Figure("2016 MCNN, forward passes alone, seconds", mcnn_s)
    yield Figure(f"analyse, whole process, seconds (median of {RUNS})", seconds)
    yield Figure("Times as fast as the MCNN", mcnn_s / seconds, at_least=10)
    yield Figure("The same on first use, which makes the database", mcnn_s / first.seconds, at_least=10)
    yield Figure(f"The same on the clip looped {LOOPS} times", mcnn_s * LOOPS / long.seconds, at_least=10)
    yield Figure("Times real time", clip_s / seconds)
    yield Figure("Peak memory, MB", peak_mb, at_most=1000)
    yield Figure(f"Peak memory at {LOOPS} times the length, as a ratio", long.peak_mb / peak_mb, at_most=1.1)


if __name__ == "__main__":
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    with product() as installed:
        report(figures(installed))
