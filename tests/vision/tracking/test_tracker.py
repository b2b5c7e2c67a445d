import numpy as np
import pytest

from vision.boxes import Boxes
from vision.tracking.tracker import Tracker


def step(tracker, t, people):
    """People are x, speed, score. Gives the confirmed tracks' ids from left to right."""
    x, speed, score = np.reshape(people, (-1, 3)).T
    xyxy = np.stack([x - 15, 0 * x + 100, x + 15, 0 * x + 180], axis=1)
    tracks = tracker.step(t, Boxes(xyxy, score, np.zeros(len(x), int)), np.stack([speed, 0 * x], axis=1))
    return [track.id for track in sorted(tracks, key=lambda track: track.xyxy[0]) if track.confirmed]


@pytest.mark.parametrize("rate", [2, 5, 25])
def test_two_people_who_pass_each_other_keep_their_ids(rate):
    tracker = Tracker()
    for t in np.arange(0, 6, 1 / rate):
        ids = step(tracker, t, [(100 + 60 * t, 60, 0.9), (455 - 60 * t, -60, 0.9)])
    assert ids == [2, 1]


@pytest.mark.parametrize(("hidden_s", "expected"), [(1.2, [1]), (4, [2])])
def test_a_track_outlasts_a_short_time_out_of_sight(hidden_s, expected):
    tracker = Tracker()
    for t in np.arange(0, 8, 0.2):
        ids = step(tracker, t, [] if 2 < t < 2 + hidden_s else [(100 + 60 * t, 60, 0.9)])
    assert ids == expected


def test_flow_carries_a_track_through_a_sudden_sprint():
    tracker = Tracker()
    for t in np.arange(0, 4, 0.2):
        ids = step(tracker, t, [(100 + 220 * max(t - 2, 0), 220 * (t > 2.01), 0.9)])
    assert ids == [1]


def test_a_weak_box_continues_a_track_but_starts_none():
    tracker = Tracker()
    for t in np.arange(0, 4, 0.2):
        ids = step(tracker, t, [(100, 0, 0.9 if t < 1 else 0.25), (400, 0, 0.25)])
    assert ids == [1]
