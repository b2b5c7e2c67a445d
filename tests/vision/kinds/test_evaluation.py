import json
from dataclasses import asdict, dataclass, replace

import numpy as np
import pytest

from vision.boxes import Boxes
from vision.counting.evaluation import evaluate
from vision.counting.fusion import Counted
from vision.counting.items import frame_label
from vision.counting.seeing import Seen
from vision.kinds.table import kinds
from vision.labels import clean
from vision.metrics.counts import error_by_level
from vision.metrics.points import matched_points

LEFT, MIDDLE, RIGHT, FAR = ([x, 100, x + 40, 200] for x in (50, 200, 350, 600))


@dataclass
class Finds:
    bodies: list
    parts = ("body",)

    def see(self, working_bgr, size, min_score=0):
        xyxy, count = np.array(self.bodies, float), len(self.bodies)
        boxes = Boxes(xyxy, np.linspace(0.9, 0.5, count), np.zeros(count, int))
        return Seen(np.zeros((2, 2)), boxes, Counted(xyxy[:, :2] + [20, 8], np.ones(count), np.arange(count)))


@pytest.mark.parametrize(
    ("found", "labels", "expected"),
    [
        ([LEFT, MIDDLE], {}, {"mae": 0, "ap50_body": 1, "head_f1": 1}),
        ([FAR, LEFT], {}, {"mae": 0, "ap50_body": 0.25, "head_f1": 0.5}),
        ([LEFT], {}, {"mae": 1, "bias": -1, "ap50_body": 0.5}),
        ([FAR, LEFT, MIDDLE], {"ignored": [[580, 0, 704, 300]]}, {"mae": 0, "ap50_body": 1, "head_f1": 1}),
        ([RIGHT, LEFT, MIDDLE], {"more": [{"point": [370, 108]}]}, {"mae": 0, "ap50_body": 1, "head_f1": 1}),
    ],
)
def test_scores(frames, found, labels, expected):
    people = [{"body": LEFT}, {"body": MIDDLE}, *labels.get("more", [])]
    cleaned = clean({"people": people, "ignored": labels.get("ignored", [])}, (704, 576))
    item = replace(frames[0], label=frame_label(cleaned, (704, 576), 30))
    report = evaluate(Finds(found), [item], lambda _: None)
    assert {s.key: s.value for s in report.scores if s.key in expected} == pytest.approx(expected)
    assert json.loads(json.dumps(asdict(report), allow_nan=False))["cases"][0]["item"] == item.id


def test_the_gallery_opens_with_the_worst_frame(frames):
    cases = evaluate(Finds([LEFT]), frames[:3], lambda _: None).cases
    assert [case.item for case in cases] == [2, 1, 0]
    assert cases[0].detail["found"]["boxes"]["body"] == [LEFT]


def test_errors_are_tabled_by_crowd_level():
    sparse, dense = error_by_level([15.4, 15.6, 30], [10, 10, 60])
    assert (sparse.low, sparse.frames, sparse.error_shares) == (0, 2, [0.5, 0.5, 0, 0, 0])
    assert (dense.low, dense.densest, dense.bias, dense.error_shares) == (51, 60, -30, [0, 0, 0, 0, 1])


def test_a_found_point_matches_one_head_and_leaves_the_other_its_own():
    found, true = np.array([[5.0, 0], [-4, 0]]), np.array([[0.0, 0], [10, 0]])
    assert matched_points(found, true, np.full(2, 6)) == 2
    assert matched_points(found[:1], true, np.full(2, 6)) == 1


@pytest.mark.parametrize("kind", kinds().values(), ids=kinds())
def test_every_preset_is_valid_and_every_parameter_has_help(kind):
    for preset in kind.presets.values():
        assert kind.parameters(**preset.values) != kind.parameters() or not preset.values
    assert all(field.description for field in kind.parameters.model_fields.values())
