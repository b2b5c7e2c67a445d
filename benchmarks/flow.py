"""Classified flow on PETS, against its true tracks: python -m benchmarks.flow.

The first half is analysed, and its trajectories are marked from a line down the middle. The second half is
scored. There, a true track is in if it ends to the right of where it began.
"""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from benchmarks import pets
from benchmarks.figures import Figure, report
from benchmarks.product import Product, product
from benchmarks.sets import PETS_FIRST_HALF
from vision.arrays import Floats
from vision.tracking.crossings import DIRECTIONS
from vision.trajectories.trajectory import Filter, Trajectory
from vision.video import Video
from vision.video.encode import write_video

COLLECT = """
import json
from annotation.trajectories.collecting import COLLECT
from jobs.submit import run_now
camera, dataset = Camera.objects.get(), Dataset.objects.create(name={name!r}, holds="trajectories")
run_now(COLLECT, dict(dataset=dataset.pk, camera=camera.pk, most=1000), title="Add trajectories")
dataset.trajectories.exclude(recording_name={name!r}).delete()
print(json.dumps(list(dataset.trajectories.values_list("pk", "points"))))
"""
MARK_BY_LINE = """
from annotation.trajectories.marking import mark_by_line
from footage.scene import save_scene
save_scene(Camera.objects.get(), announce=False, lines=[dict(name="Middle", points=[[0.5, 0], [0.5, 1]])])
print(mark_by_line(Dataset.objects.get(), Line.objects.get(), None))
"""
ACTIVATE = """
from training.registry import activating, catalogue
print(len(activating.activate(catalogue.model_named("flow"), camera=Camera.objects.get(), confirmed=True)))
"""
MARK = "print(sum(Trajectory.objects.filter(pk=pk).update(direction=way, split='test') for pk, way in {}))"


def _shell(crowdlens: Product, code: str) -> Any:
    return json.loads(crowdlens.run("shell", "-c", code).lines[-1])


def _true_tracks(video: Video) -> list[Floats]:
    """The points of each person in the second half, as a trajectory has them."""
    frame, person, x, y, width, height = np.loadtxt(pets.CLIP.parent / "gt" / "gt.txt", delimiter=",").T[:6]
    t = (frame - 1 - PETS_FIRST_HALF) / video.rate
    points = np.column_stack([t, x + width / 2, y + height, height]) / [1, *video.size, video.size[1]]
    tracks = (points[(person == one) & (t >= 0)] for one in np.unique(person))
    return [track[np.argsort(track[:, 0])] for track in tracks if len(track)]


def _way(points: Floats) -> str:
    return "in" if points[-1, 1] > points[0, 1] else "out"


def _true_way(points: Floats, tracks: list[Floats]) -> str:
    """The way that the nearest true track goes over the same seconds."""
    times = points[:, 0]
    beside = [
        np.column_stack([times, *(np.interp(times, track[:, 0], track[:, axis]) for axis in (1, 2))])
        for track in tracks
    ]
    return _way(min(beside, key=lambda true: float(np.abs(true - points[:, :3]).mean())))


def figures(crowdlens: Product) -> Iterator[Figure]:
    video, first, second = Video(pets.CLIP), crowdlens.home / "first.mp4", crowdlens.home / "second.mp4"
    frames = (frame.bgr() for frame in video.frames())
    write_video(first, islice(frames, PETS_FIRST_HALF), video.rate)
    write_video(second, frames, video.rate)

    crowdlens.analyse(first, "--camera=PETS")
    _shell(crowdlens, COLLECT.format(name=first.name))
    yield Figure("Trajectories of the first half marked from the line", _shell(crowdlens, MARK_BY_LINE))
    crowdlens.run("train", "flow-classifier", f"--dataset={first.name}", "--name=flow", "--test-share=0")
    _shell(crowdlens, ACTIVATE)

    counted, tracks = crowdlens.analyse(second, "--camera=PETS")["flow"], _true_tracks(video)
    aspect = video.size[0] / video.size[1]
    true = [_way(track) for track in tracks if Filter().keeps(Trajectory(track.tolist(), aspect))]
    for way in DIRECTIONS:
        yield Figure(f"Second half, counted {way} (true tracks: {true.count(way)})", counted[way])

    found = _shell(crowdlens, COLLECT.format(name=second.name))
    _shell(crowdlens, MARK.format([(pk, _true_way(np.array(points), tracks)) for pk, points in found]))
    lines = crowdlens.run("evaluate", "flow", f"--dataset={second.name}", "--json").lines
    accuracy = json.loads("".join(lines))["scores"]["accuracy"]
    yield Figure(f"Second half, share of {len(found)} trajectories classed rightly", accuracy)


if __name__ == "__main__":
    with product() as fresh:
        report(figures(fresh))
