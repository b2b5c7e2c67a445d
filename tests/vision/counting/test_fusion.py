import numpy as np
import pytest

from vision.boxes import Boxes
from vision.counting.density import density_map
from vision.counting.fusion import fuse

SIZE, GRID = (704, 576), (88, 72)
BODY, ITS_HEAD, FAR_HEAD = [100, 100, 140, 204], (120, 108), (500, 60)
CROWD = [(x, y) for x in range(300, 600, 30) for y in range(300, 500, 40)]


@pytest.mark.parametrize(
    ("score", "heads", "haze", "expected"),
    [
        pytest.param(0.9, [ITS_HEAD], 0, 1, id="a body and its head are one person"),
        pytest.param(0.9, [], 0, 1, id="a certain body needs no head"),
        pytest.param(0.45, [ITS_HEAD], 0, 1, id="a fair body with a head"),
        pytest.param(0.45, [], 0, 0, id="a fair body with none"),
        pytest.param(0.9, [ITS_HEAD, FAR_HEAD], 0, 2, id="someone whom no box found"),
        pytest.param(0.1, [], 3, 0, id="a haze is nobody"),
        pytest.param(0.9, [ITS_HEAD, *CROWD], 3, 54, id="a crowd is the map's sum"),
    ],
)
def test_the_count(score, heads, haze, expected):
    density = density_map(np.reshape(heads, (-1, 2)), SIZE, GRID) + np.float32(haze / np.prod(GRID))
    people = fuse(density, Boxes(np.array([BODY], float), np.array([score]), np.zeros(1)), SIZE)
    assert people.count == pytest.approx(expected, abs=0.05)
    assert len(people.heads_xy) == expected
