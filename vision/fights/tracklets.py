"""How the moving interest points of a region go together: collectiveness, conflict, speed and stability."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.fights.histograms import OF_STEPS, Field, logged, pairs, quantiles, sampled

MAX_POINTS, MIN_POINTS = 48, 4
NEIGHBOURS = 10
OPPOSED = 0.2  # a cosine
KEPT_FOR = 0.8  # of a window, for a neighbour to count as kept
ROUNDS = 8  # each halves what is left of collectiveness to add
STILL = 0.01  # sides of the region a second; slower than this, a point has little direction
LENGTH = 6 * len(OF_STEPS) + 1


class Tracklets(NamedTuple):
    """Steps x points, as complex numbers in sides of the region."""

    places: Floats
    velocities: Floats


class Interaction(NamedTuple):
    collectiveness: Floats  # of each step
    conflict: Floats  # of each step
    speed: Floats  # of each step
    stability: Floats  # of each point


def follow(last: Image, field: Field) -> Tracklets | None:
    """The corners of the moving parts of the last picture, carried back through the flow."""
    foreground = cv2.resize(np.asarray(field.moving()[-3:].any(axis=0), np.uint8), last.shape[::-1])
    corners = cv2.goodFeaturesToTrack(last, MAX_POINTS, 0.01, 3, mask=foreground)
    if corners is None or len(corners) < MIN_POINTS:
        return None
    place = corners.astype(np.float32).view(np.complex64).reshape(1, -1) / len(last)
    places, velocities = [], []
    for shifts, seconds in zip(pairs(field.shifts)[::-1], field.seconds[::-1], strict=True):
        shift = sampled(shifts, place * len(shifts)).view(np.complex64)[..., 0]
        places.append(place[0])
        velocities.append(-shift[0] / seconds)
        place = place + shift
    return Tracklets(np.array(places[::-1]), np.array(velocities[::-1]))


def interaction(tracklets: Tracklets) -> Interaction:
    places, velocities = tracklets
    count = min(NEIGHBOURS, places.shape[1] - 1)
    distances = np.abs(places[:, :, None] - places[:, None])
    distances[:, np.eye(places.shape[1], dtype=bool)] = np.inf
    near = np.zeros(distances.shape, np.float32)
    np.put_along_axis(near, np.argpartition(distances, count - 1)[..., :count], 1, axis=-1)
    speeds = np.abs(velocities)
    headings = velocities / (speeds + STILL)
    cosines = near * (headings[:, :, None] * headings[:, None].conj()).real
    paths: Floats = np.zeros((*places.shape, 1), np.float32)
    for _ in range(ROUNDS):
        paths = 0.5 / count * cosines @ (1 + paths)
    return Interaction(
        collectiveness=paths.mean(axis=(1, 2)),
        conflict=-(cosines * (cosines <= OPPOSED)).sum(axis=2).mean(axis=1),
        speed=speeds.mean(axis=1),
        stability=(near.mean(axis=0) >= KEPT_FOR).sum(axis=1) / count,
    )


def describe(tracklets: Tracklets | None) -> Floats:
    """The spread of the four measures, and of how straight and how steady each tracklet is."""
    if tracklets is None:
        return np.zeros(LENGTH)
    together, velocities = interaction(tracklets), tracklets.velocities
    straightness = np.abs(velocities.mean(axis=0)) / (np.abs(velocities).mean(axis=0) + STILL / 2)
    surge = np.abs(np.diff(velocities, axis=0)).mean(axis=0)
    measures = [*together._replace(speed=logged(together.speed)), straightness, logged(surge)]
    return np.hstack([*(quantiles(values, OF_STEPS) for values in measures), len(surge) / MAX_POINTS])
