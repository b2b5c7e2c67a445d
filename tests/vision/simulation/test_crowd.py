import numpy as np
import pytest

from vision.boxes import BODY
from vision.simulation.build_up import build_up_truth
from vision.simulation.crowd import Crowd, passer_by
from vision.simulation.view import View


def alone(z_m):
    hall = np.full((576, 704, 3), 255, np.uint8)
    return Crowd(View(), hall, [passer_by(np.random.default_rng(1), 0, z_m, rightward=True)])


@pytest.mark.parametrize("t", [-1.0, 0.0, 0.2, 0.45])
def test_the_true_box_fits_what_is_drawn(t):
    crowd = alone(9)
    rows, columns = np.nonzero(crowd.render(t).min(axis=2) < 235)
    drawn = [columns.min(), rows.min(), columns.max(), rows.max()]
    assert np.abs(crowd.truth(t)[1].parts_xyxy[0, BODY] - drawn).max() < 4


def test_far_people_are_smaller_and_higher_and_those_out_of_view_are_not_counted():
    near, far = (alone(z_m).truth(0)[1].parts_xyxy[0, BODY] for z_m in (8, 16))
    assert far[3] < near[3]
    assert far[3] - far[1] < 0.7 * (near[3] - near[1])
    assert len(alone(8).truth(30)[1]) == 0


def test_the_build_up_fills_its_floor_and_then_stands():
    truth = build_up_truth()
    inside = [truth.in_zone_at(t) for t in (truth.shut_s / 2, truth.standstill_s, truth.duration_s)]
    assert inside[0] < 8
    assert inside[1] == inside[2] > 3 * np.prod(truth.floor_m)
