import numpy as np
import pytest

from vision.tracking.flux import flux, untracked
from vision.tracking.tracker import Track

LINE = (100, 0, 100, 200)


def passage(start_xy, velocity, step_s=0.2, steps=20):
    velocities, heights, weights = np.array([velocity], float), np.array([40.0]), np.ones(1)
    feet = (start_xy + velocities * step_s * step for step in range(steps))
    return np.sum([flux(LINE, feet_xy, velocities, heights, weights, step_s) for feet_xy in feet], axis=0)


@pytest.mark.parametrize(
    ("start_xy", "velocity", "expected"),
    [
        ((50, 90), (30, 0), (1, 0)),
        ((150, 90), (-30, 10), (0, 1)),
        ((10, 90), (400, 0), (1, 0)),
        ((50, 230), (30, 0), (0, 0)),
        ((98, 20), (0, 30), (0, 0)),
        ((98, 90), (2, 0), (0, 0)),
    ],
    ids=["in", "out", "over the band in one step", "past the end", "along it", "swaying"],
)
def test_a_passage_adds_one(start_xy, velocity, expected):
    assert passage(start_xy, velocity) == pytest.approx(expected)


def test_a_track_accounts_for_one_head_even_while_out_of_sight():
    track = Track(1, [85, 100, 115, 180], velocity=[50, 0], seen_s=0)
    heads = np.array([[100, 106], [151, 106], [158, 104]])
    assert untracked(heads, [track], t=0).tolist() == [False, True, True]
    assert untracked(heads, [track], t=1).tolist() == [True, False, True]
