"""A small tracker in the manner of ByteTrack, in seconds and body heights so that any frame rate suits it."""

import math
from dataclasses import dataclass, field

import numpy as np

from vision.arrays import Floats, Mask
from vision.boxes import Boxes, centres, sizes
from vision.counting.fusion import SURE_SCORE

WEAK_SCORE = 0.15  # a box this sure may continue a track, but only a sure one starts it
CONFIRMING_HITS = 3
LOST_AFTER_S = 2.0
MAX_COST = 1.0


@dataclass
class Track:
    """Plain numbers only, so that it can be saved as JSON."""

    id: int
    xyxy: list[float]
    velocity: list[float]  # pixels a second
    seen_s: float
    hits: int = 1
    walked: list[float] = field(default_factory=lambda: [0.0, 0.0])  # pixels, by flow where there was any
    sides: dict[str, list[float]] = field(default_factory=dict)  # kept by `crossings`, for each line

    @property
    def confirmed(self) -> bool:
        return self.hits >= CONFIRMING_HITS


@dataclass
class Tracker:
    tracks: list[Track] = field(default_factory=list)
    next_id: int = 1

    def step(self, t: float, bodies: Boxes, velocities: Floats) -> list[Track]:
        """Takes a frame's bodies, each with its optical flow, and returns the tracks seen in it."""
        self.tracks = [track for track in self.tracks if t - track.seen_s <= LOST_AFTER_S]
        flows, velocities = velocities.tolist(), np.nan_to_num(velocities)
        free = bodies.score >= WEAK_SCORE
        for row, column in self._matches(t, bodies, velocities, free):
            self._follow(self.tracks[row], t, bodies.xyxy[column].tolist(), flows[column])
            free[column] = False
        self.tracks = [track for track in self.tracks if track.confirmed or t - track.seen_s < 0.3]
        for column in np.flatnonzero(free & (bodies.score >= SURE_SCORE)).tolist():
            self.tracks.append(
                Track(self.next_id, bodies.xyxy[column].tolist(), velocities[column].tolist(), t)
            )
            self.next_id += 1
        return [track for track in self.tracks if track.seen_s == t]

    def _matches(self, t: float, bodies: Boxes, velocities: Floats, usable: Mask) -> list[tuple[int, int]]:
        if not self.tracks or not usable.any():
            return []
        last = np.array([track.xyxy for track in self.tracks])
        unseen_s = np.array([t - track.seen_s for track in self.tracks])[:, None, None]
        own = np.array([track.velocity for track in self.tracks])[:, None]
        height = sizes(last)[:, 1, None]
        moved = centres(bodies.xyxy)[None] - centres(last)[:, None]
        # The track's own speed and the box's optical flow each say where it should be. Flow follows a sudden
        # start, but it slips off small people, and it helps only over one step.
        reach = height[..., None] * [0.35, 0.4] * (1 + 0.6 * unseen_s)
        by_track = np.linalg.norm((moved - own * unseen_s) / reach, axis=2)
        by_flow = np.linalg.norm((moved - velocities[None] * unseen_s) / reach, axis=2)
        distance = np.minimum(
            by_track, (by_track + 3 * by_flow) / 4 + np.where(unseen_s[..., 0] > 0.5, 1, 0.05)
        )
        resized = np.abs(np.log(sizes(bodies.xyxy)[None, :, 1] / height))
        # A person passing the other way is close by, but their flow is opposed.
        opposed = np.minimum(np.linalg.norm(velocities[None] - own, axis=2) / height, 2)
        cost = distance + 0.8 * resized + 0.15 * opposed
        allowed = (cost < MAX_COST) & usable & ((bodies.score >= SURE_SCORE) | (cost < 0.7 * MAX_COST))
        tentative = np.array([not track.confirmed for track in self.tracks])[:, None]
        rank = cost + 0.6 * (1 - bodies.score) + 0.15 * unseen_s[..., 0] + 0.15 * tentative
        rows, columns = np.nonzero(allowed)
        order = np.argsort(rank[rows, columns], kind="stable")
        matches: dict[int, int] = {}
        taken: set[int] = set()
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            if row not in matches and column not in taken:
                matches[row] = column
                taken.add(column)
        return list(matches.items())

    @staticmethod
    def _follow(track: Track, t: float, xyxy: list[float], flow: list[float]) -> None:
        step_s = t - track.seen_s
        trust = max(step_s / (step_s + 0.4), 1 / (track.hits + 1))
        for axis in (0, 1):
            moved = (xyxy[axis] + xyxy[axis + 2] - track.xyxy[axis] - track.xyxy[axis + 2]) / 2
            track.velocity[axis] += trust * (moved / step_s - track.velocity[axis])
            track.walked[axis] += moved if math.isnan(flow[axis]) else flow[axis] * step_s
        track.xyxy, track.seen_s, track.hits = xyxy, t, track.hits + 1
