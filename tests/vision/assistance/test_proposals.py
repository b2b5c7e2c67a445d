import numpy as np
import pytest

from vision.assistance.proportions import proportions
from vision.assistance.proposals import as_proposals, join
from vision.boxes import BODY, HEAD, HEAD_SHOULDER, Boxes, sizes
from vision.counting.fusion import NO_BODY, Counted
from vision.people import People, likely_parts

SIZE = (704, 576)
LEFT = {BODY: [100, 100, 200, 360], HEAD_SHOULDER: [110, 100, 190, 176], HEAD: [133, 100, 167, 140]}
RIGHT = {part: [x1 + 45, y1, x2 + 45, y2] for part, (x1, y1, x2, y2) in LEFT.items()}


def proposed(found, count, points=(), min_box_px=30):
    rows = np.reshape([[part, score, *box] for part, score, box in found], (-1, 6))
    boxes = Boxes(rows[:, 2:], rows[:, 1], rows[:, 0].astype(int))
    counted = Counted(np.reshape(points, (-1, 2)), np.array([count]), np.full(len(points), NO_BODY))
    return as_proposals(join(boxes, counted), SIZE, min_box_px)["people"]


def test_the_boxes_of_overlapping_neighbours_go_to_the_right_people():
    found = [(part, 0.9 if part == BODY else 0.2, one[part]) for one in (RIGHT, LEFT) for part in one]
    people = proposed(found, count=2)
    assert [[one["body"], one["head_shoulder"], one["head"]] for one in people] == [
        list(LEFT.values()),
        list(RIGHT.values()),
    ]
    assert all(one["point"] is None and set(one["origins"].values()) == {"model"} for one in people)


@pytest.mark.parametrize(
    ("limit", "marks"),
    [(40, "body head_shoulder head"), (41, "body head_shoulder point"), (81, "body point"), (261, "point")],
)
def test_boxes_under_the_limit_give_way_to_a_head_point(limit, marks):
    (person,) = proposed([(part, 0.9, box) for part, box in LEFT.items()], count=1, min_box_px=limit)
    assert list(person["origins"]) == marks.split()
    assert person["point"] == (None if limit == 40 else [150, 120])


def test_a_sure_head_with_no_body_is_a_person_and_an_unsure_one_is_not():
    heads = [(HEAD, 0.8, [400, 50, 434, 90]), (HEAD, 0.3, [500, 50, 534, 90])]
    assert [one["head"] for one in proposed(heads, count=2)] == [[400, 50, 434, 90]]


def test_density_points_fill_a_crowd_up_to_its_count_but_not_a_sparse_view():
    body = [(BODY, 0.9, LEFT[BODY])]
    points = [[150, 121], *([300 + 10 * n, 50] for n in range(30))]
    crowd = proposed(body, count=25, points=points)
    assert [one["point"] for one in crowd[1:]] == points[1:25]
    assert len(proposed(body, count=1.8, points=points[1:2])) == 1
    assert proposed([], count=0) == []


@pytest.mark.parametrize("width", [40, 100, 140, 300])
def test_the_editors_tables_give_the_proportions_that_training_uses(width):
    tables, body = proportions(), np.array([0, 0, width, 200.0])
    share = tables["head_shares"][
        min(round(width / 200 / tables["aspect_step"]), len(tables["head_shares"]) - 1)
    ]
    centre = np.tile([width / 2, share * 100], 2)
    upper = centre + np.array(tables["layout"]["head_shoulder"]) * share * 200
    likely = likely_parts(People.from_boxes(BODY, body))[0]
    assert upper == pytest.approx(likely[HEAD_SHOULDER], abs=1.5)
    assert share * 200 == pytest.approx(sizes(likely[HEAD])[1], abs=1)
