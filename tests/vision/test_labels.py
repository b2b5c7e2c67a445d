import numpy as np
import pytest

from vision.errors import BadInput
from vision.labels import MAX_PEOPLE, check_sizes, clean, count, head_points, to_people, without_proposals

SIZE = (704, 576)
BODY = [100, 100, 160, 300]


def one(**person):
    return {"people": [person]}


def test_what_is_left_out_is_filled_in_and_numbers_are_rounded():
    labels = clean(one(body=(-0.004, 1 / 3, 704.01, 50)), SIZE, "imported")
    [person] = labels["people"]
    assert person["body"] == [0, 0.33, 704, 50]
    assert (person["id"], person["head"], person["origins"]) == (1, None, {"body": "imported"})
    assert clean(labels, SIZE) == labels


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([], "must be an object"),
        ({"persons": []}, "'persons' is not one of the keys"),
        ({"people": {}}, "must be a list"),
        (one(Body=BODY), "'Body' is not one of the keys"),
        (one(), "neither a box nor a head point"),
        (one(body=[0, 0, 50]), "four numbers"),
        (one(body=[0, 0, "50", 50]), "not a number"),
        (one(body=[0, 0, True, 50]), "not a number"),
        (one(body=[0, 0, float("nan"), 50]), "not finite"),
        (one(body=[0, 0, float("inf"), 50]), "not finite"),
        (one(body=[0, 0, 10**400, 50]), "outside the frame"),
        (one(head=[-1, 0, 50, 50]), "Person 1: the head box lies outside the frame, which is 704x576"),
        (one(point=[10, 577]), "outside the frame"),
        (one(body=[50, 50, 10, 10]), "positive width and height"),
        (one(body=[10, 10, 10.001, 90]), "positive width and height"),
        (one(body=BODY, occluded="yes"), "true or false"),
        (one(body=BODY, track=1.5), "whole number"),
        (one(body=BODY, id="\ud800"), "the id must be"),
        (one(body=BODY, origins={"body": ["robot"]}), "origin of the body box"),
        ({"people": [{"id": 1, "body": BODY}, {"id": "1", "body": BODY}]}, "same id"),
        ({**one(body=BODY), "nobody": True}, "nobody here"),
        ({"ignored": [[0, 0, 900, 9]]}, "Ignored region 1 lies outside"),
        ({"people": [{"point": [1, 1]}] * (MAX_PEOPLE + 1)}, "at most 20,000 people"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(labels, cause):
    with pytest.raises(BadInput, match=cause):
        clean(labels, SIZE)


@pytest.mark.parametrize("left", [0, 10.005, 100 / 3, 673.995])
def test_the_size_rule_is_on_the_longer_side(left):
    check_sizes(clean(one(head=[left, 0, left + 30, 5]), SIZE), 30)
    check_sizes(clean(one(head=[left, 0, left + 5, 30]), SIZE), 30)
    with pytest.raises(BadInput, match=r"head box is 29(\.\d+)? px on its longer side.*limit of 30 px"):
        check_sizes(clean(one(head=[left, 0, left + 29, 29]), SIZE), 30)


def test_a_small_box_that_was_there_may_move_but_not_shrink_or_multiply():
    before = clean(one(head=[0, 0, 20, 20]), SIZE)
    check_sizes(clean(one(head=[5.5, 5, 25.5, 25]), SIZE), 30, [before])
    for person in ({"head": [0, 0, 19, 19]}, {"id": 2, "head": [50, 0, 70, 20]}):
        with pytest.raises(BadInput):
            check_sizes(clean(one(**person), SIZE), 30, [before])


def test_a_head_point_comes_from_the_best_mark():
    people = [
        {"body": BODY, "head": [110, 100, 150, 140], "point": [1, 1]},
        {"body": BODY, "point": [125, 111]},
        {"body": BODY, "head_shoulder": [100, 100, 150, 150]},
        {"body": BODY},
    ]
    points = head_points(clean({"people": people}, SIZE))
    np.testing.assert_allclose(points, [[130, 120], [125, 111], [125, 113], [130, 115.4]], atol=0.1)


def test_small_and_missing_parts_are_unknown_but_the_person_counts():
    people = to_people(clean(one(body=BODY, head=[120, 100, 140, 120]), SIZE), 30)
    assert people.heads_xy.tolist() == [[130, 110]]
    assert people.parts_xyxy[0, 0].tolist() == BODY
    assert np.isnan(people.parts_xyxy[0, 1:]).all()
    assert len(to_people(clean({"nobody": True}, SIZE), 30)) == 0


def test_proposals_count_only_when_asked_for():
    half = {"body": BODY, "head": [110, 100, 150, 140], "origins": {"body": "accepted", "head": "model"}}
    labels = clean({"people": [half, {"body": BODY, "origins": {"body": "model"}}]}, SIZE)
    assert count(labels, 30) == (1, 1, 0, 2)
    assert without_proposals(labels)["people"][0]["head"] is None
    assert labels["people"][0]["head"]
    assert np.isnan(to_people(labels, 30).parts_xyxy[:, 2]).tolist() == [[True] * 4]
    assert len(to_people(labels, 30, with_model=True)) == 2
