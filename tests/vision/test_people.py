import numpy as np

from vision.boxes import BODY, HEAD, HEAD_SHOULDER
from vision.people import People, with_bodies, with_derived_parts


def test_a_body_goes_to_the_head_at_its_top_and_not_to_one_behind_it():
    people = People.from_points([[120, 150], [120, 108], [500, 100]])
    joined = with_bodies(people, np.array([[100.0, 100, 140, 200], [300, 100, 340, 200]]))
    assert joined.parts_xyxy[1, BODY].tolist() == [100, 100, 140, 200]
    assert np.isnan(joined.parts_xyxy[[0, 2]]).all()
    assert joined.unboxed_xyxy.tolist() == [[300, 100, 340, 200]]


def test_derived_parts_nest_in_an_upright_body_and_stay_unknown_otherwise():
    people = with_derived_parts(People.from_boxes(BODY, [[100, 100, 140, 204], [200, 100, 300, 140]]))
    body, upper, head = people.parts_xyxy[0]
    assert body[0] <= upper[0] <= head[0] < head[2] <= upper[2] <= body[2]
    assert head[1] == body[1] == upper[1] < head[3] < upper[3] < body[3]
    assert np.isnan(people.parts_xyxy[1, [HEAD_SHOULDER, HEAD]]).all()


def test_mirroring_keeps_boxes_the_right_way_round():
    mirrored = People.from_boxes(HEAD, [[10, 20, 30, 50]]).moved(np.array([-2, 1]), np.array([100, 0]))
    assert mirrored.parts_xyxy[0, HEAD].tolist() == [40, 20, 80, 50]
    assert mirrored.heads_xy.tolist() == [[60, 35]]
