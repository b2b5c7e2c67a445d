import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.training import Training
from vision.trajectories.counting import MAX_POINTS, FlowCounter
from vision.trajectories.kind import KIND
from vision.trajectories.runtime import FILE, load
from vision.trajectories.trajectory import Filter, Trajectory


def walk(*corners, seconds=4.0):
    times = np.linspace(0, seconds, len(corners)).tolist()
    return Trajectory([[t, x, y, 0.15] for t, (x, y) in zip(times, corners, strict=True)], 4 / 3)


def items(*marked, camera="Gate"):
    return [
        Item(n, f"t{n}", "d", Path(), one.label(way), camera=camera) for n, (one, way) in enumerate(marked)
    ]


def trained(folder, *marked):
    KIND.train(Training(items(*marked), [], folder, folder, folder), KIND.parameters())
    return load(folder)


RIGHT, LEFT = walk((0.1, 0.5), (0.9, 0.5)), walk((0.9, 0.6), (0.1, 0.6))


@pytest.fixture
def rightward(tmp_path):
    return trained(tmp_path, (RIGHT, "in"), (LEFT, "out"))


@pytest.mark.parametrize(
    ("trajectory", "kept"),
    [
        (RIGHT, True),
        (walk((0.1, 0.5), (0.9, 0.5), seconds=0.5), False),
        (walk((0.5, 0.5), (0.55, 0.5)), False),
        (walk((0.1, 0.5), (0.9, 0.5), (0.3, 0.5)), False),
        (walk((0.5, 0.5)), False),
    ],
)
def test_the_filter_drops_what_is_short_or_goes_nowhere(trajectory, kept):
    assert Filter().keeps(trajectory) is kept


@pytest.mark.parametrize(
    ("trajectory", "direction"),
    [
        (RIGHT, "in"),
        (LEFT, "out"),
        (walk((0.1, 0.9), (0.9, 0.9)), None),
        (walk((0.1, 0.5), (0.9, 0.5), (0.2, 0.5)), None),
        (walk((0.1, 0.5), (0.9, 0.5), (0.9, 0.9), (0.1, 0.9)), "in"),
    ],
)
def test_a_line_gives_the_direction_of_those_who_pass_through_it(trajectory, direction):
    assert trajectory.across((0.5, 0.2, 0.5, 0.8)) == direction


def test_two_marks_teach_the_whole_picture(rightward):
    assert rightward.direction(walk((0.6, 0.1), (0.9, 0.2))) == "in"
    assert rightward.direction(walk((0.4, 0.9), (0.1, 0.8))) == "out"


def test_it_learns_a_door_in_mid_picture_which_no_line_could_count(tmp_path):
    door = (0.5, 0.4)
    model = trained(tmp_path, *((walk(start, door), "in") for start in [(0, 0.5), (1, 0.5), (0.5, 1)]))
    for outside in [(0.1, 0.9), (0.9, 0.8), (0.95, 0.3)]:
        assert (model.direction(walk(outside, door)), model.direction(walk(door, outside))) == ("in", "out")


def test_the_report_counts_wrong_and_dropped_trajectories(rightward):
    tested = items((RIGHT, "in"), (LEFT, "out"), (RIGHT, "out"), (walk((0.5, 0.5), (0.51, 0.5)), "in"))
    report = KIND.evaluate(rightward, tested, float)
    scores = {score.key: score.value for score in report.scores}
    assert scores == {"accuracy": 0.5, "recall_in": 0.5, "recall_out": 0.5, "dropped": 0.25}
    assert [case.item for case in report.cases] == [2, 3]
    assert report.tables[0].rows == [["Incoming", 1, 0, 1], ["Outgoing", 1, 1, 0]]


def test_it_refuses_too_few_marks_and_mixed_cameras():
    with pytest.raises(BadInput, match="at least 2"):
        KIND.check(items((RIGHT, "in")), KIND.parameters())
    with pytest.raises(BadInput, match="2 cameras"):
        KIND.check(items((RIGHT, "in")) + items((LEFT, "out"), camera="Hall"), KIND.parameters())


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"min_seconds": "x"}'])
def test_a_damaged_model_is_refused(tmp_path, text):
    (tmp_path / FILE).write_text(text)
    with pytest.raises(BadInput, match="damaged"):
        load(tmp_path)


def test_each_person_counts_once_and_state_is_bounded_and_survives_json(rightward):
    counter, counted = FlowCounter(), []
    for step in range(1000):
        tracks = [(1, [300, 100, 320, 160])]
        if step < 30:
            tracks.append((2, [step * 20, 200, step * 20 + 20, 260]))
        if step >= 970:
            tracks.append((3, [(999 - step) * 20, 200, (1000 - step) * 20, 260]))
        counted += counter.step(step / 5, tracks, (640, 480), rightward)
        assert max(map(len, counter.paths.values())) <= MAX_POINTS
        if step % 20 == 0:
            counter = FlowCounter(**json.loads(json.dumps(asdict(counter))))
    assert [(one.track, one.direction, one.t) for one in counted] == [(2, "in", 8.0)]
    assert [(one.track, one.direction) for one in counter.finish(rightward)] == [(3, "out")]
    assert not counter.paths
