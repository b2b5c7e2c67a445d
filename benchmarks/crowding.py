"""A simulated build-up to a standstill, through the real network: python -m benchmarks.crowding."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure, report
from benchmarks.product import Product, product
from vision.incidents import fruin
from vision.simulation.build_up import build_up_truth, write_build_up

SET_UP = """
from footage.cameras import camera_named
from footage.scene import save_scene
save_scene(camera_named("Zoned"), zones=[{{"points": {zone}}}], ground={ground})
"""


def _raised(result: Any, kind: str) -> float:
    return min(
        (found["raised"] for found in result["incidents"] if found["kind"] == kind), default=float("inf")
    )


def figures(crowdlens: Product) -> Iterator[Figure]:
    truth = build_up_truth()
    width_m, length_m = truth.floor_m
    ground = {"points": truth.zone, "width_m": width_m, "length_m": length_m}
    with tempfile.TemporaryDirectory() as folder:
        write_build_up(clip := Path(folder, "build-up.mp4"), truth)
        bare = crowdlens.analyse(clip, "--camera", "Bare")
        crowdlens.run("shell", "-c", SET_UP.format(zone=truth.zone, ground=ground))
        zoned = crowdlens.analyse(clip, "--camera", "Zoned")

    packing_s = truth.duration_s - truth.shut_s
    for kind in ("unusual_crowd", "standstill"):
        after_s = _raised(bare, kind) - truth.shut_s
        yield Figure(
            f"No zone: seconds from the way shutting to {kind}", after_s, at_least=0, at_most=packing_s
        )
    limit = fruin.limit(width_m * length_m, "walkway")
    over_s = next(t for t in range(int(truth.duration_s)) if truth.in_zone_at(t) > limit)
    yield Figure(
        "Zone: seconds of warning before it is over", over_s - _raised(zoned, "crowding_ahead"), at_least=0
    )
    late_s = _raised(zoned, "crowding") - over_s
    yield Figure("Zone: seconds from being over to the alarm", late_s, at_least=0, at_most=30)
    counted = zoned["samples"][-1]["zones"][0] / truth.in_zone_at(truth.duration_s)
    yield Figure("Zone: the share of its people that is counted at the end", counted)
    early = sum(found["raised"] < truth.shut_s for result in (bare, zoned) for found in result["incidents"])
    yield Figure("Incidents while people still pass freely", early, at_most=0)


if __name__ == "__main__":
    with product() as installed:
        report(figures(installed))
