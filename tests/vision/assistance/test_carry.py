import cv2
import numpy as np
import pytest

from vision.assistance.carry import carry, is_same_view
from vision.labels import clean, no_labels

SIZE = (320, 240)
BODY = [100, 60, 140, 160]


def texture(seed):
    noise = np.random.default_rng(seed).integers(0, 255, (30, 40), np.uint8)
    return cv2.resize(noise, SIZE, interpolation=cv2.INTER_CUBIC)


def carried(*people, seen=(), ignored=()):
    """Everything moves 3 px to the right, five times."""
    earlier = clean({"people": list(people), "ignored": list(ignored)}, SIZE)
    found = clean({"people": list(seen)}, SIZE, "model") if seen else no_labels()
    return carry(earlier, (np.roll(texture(0), 3 * step, axis=1) for step in range(6)), found, SIZE, 30)


def test_people_follow_the_flow_as_proposals_and_keep_what_a_box_cannot_tell():
    labels = carried(
        {"body": BODY, "occluded": True, "track": 7}, {"point": [200, 30]}, ignored=[[0, 0, 9, 9]]
    )
    walker, far = labels["people"]
    assert walker["body"] == pytest.approx([115, 60, 155, 160], abs=1)
    assert (walker["occluded"], walker["track"], walker["origins"]["body"]) == (True, 7, "model")
    assert far["point"] == pytest.approx([215, 30], abs=1)
    assert labels["ignored"] == [[0, 0, 9, 9]]


def test_a_box_is_snapped_only_where_the_model_agrees_and_nobody_is_added():
    seen = [{"body": [128, 62, 178, 162]}, {"body": [220, 100, 260, 200]}]
    first, second = carried({"body": BODY}, {"body": [20, 60, 60, 160]}, seen=seen)["people"]
    assert first["body"] == pytest.approx([130.5, 62, 175.5, 162], abs=0.2)
    assert second["body"] == pytest.approx([35, 60, 75, 160], abs=1)


def test_after_a_short_walk_the_annotators_box_outweighs_the_models():
    (person,) = carried({"body": BODY}, seen=[{"body": [123, 60, 163, 160]}])["people"]
    assert 115.5 < person["body"][0] < 119


def test_proposals_and_people_who_leave_are_not_carried():
    proposal = {"body": BODY, "origins": {"body": "model"}}
    assert carried(proposal)["people"] == []
    assert carried(proposal, {"body": [296, 60, 320, 160]})["people"] == []


def test_another_view_is_told_from_other_people():
    busier = cv2.rectangle(texture(0), (100, 60), (140, 160), 0, -1)
    assert is_same_view(texture(0), busier)
    assert not is_same_view(texture(0), texture(1))
    assert not is_same_view(texture(0), texture(0)[:200])
