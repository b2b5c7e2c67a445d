import pytest

from vision.tracking.crossings import crossing
from vision.tracking.tracker import CONFIRMING_HITS, Track

LEVEL, UPRIGHT, UPSIDE_DOWN = (0, 100, 200, 100), (100, 0, 100, 200), (100, 200, 100, 0)


def directions(line, feet, moving=True):
    track, found = Track(1, [], [0, 0], 0, hits=CONFIRMING_HITS), []
    for x, y in feet:
        track.xyxy = [x - 6, y - 30, x + 6, y]
        track.walked = [x * moving, y * moving]
        found.append(crossing(track, 7, line))
    return [each.direction for each in found if each]


@pytest.mark.parametrize(
    ("line", "feet", "expected"),
    [
        (UPRIGHT, [(80, 90), (95, 90), (110, 90)], ["in"]),
        (UPRIGHT, [(120, 90), (80, 90)], ["out"]),
        (UPSIDE_DOWN, [(80, 90), (110, 90)], ["out"]),
        (UPRIGHT, [(80, 90), (120, 90), (80, 90)], ["in", "out"]),
        (UPRIGHT, [(80, 90), (100, 90), (120, 90)], ["in"]),
        (LEVEL, [(50, 98), (50, 98), (50, 102), (50, 102)] * 3, []),
        (LEVEL, [(50, 120), *[(50, 98), (50, 102)] * 3, (50, 80)], ["in"]),
        (UPRIGHT, [(80, 220), (120, 220)], []),
        (UPRIGHT, [(80, 220), (120, 220), (120, 150), (80, 150)], ["out"]),
        (UPRIGHT, [(80, 200), (120, 200)], ["in"]),
    ],
)
def test_crossings(line, feet, expected):
    assert directions(line, feet) == expected


def test_a_box_whose_foot_jumps_while_its_person_stands_still_crosses_nothing():
    feet = [(50, 120), (50, 80)] * 2
    assert directions(LEVEL, feet) == ["in", "out", "in"]
    assert directions(LEVEL, feet, moving=False) == []
