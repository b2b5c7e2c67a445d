import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.counting.density import density_map, head_points

SIZE = (704, 576)


@pytest.mark.parametrize("grid", [(88, 72), (22, 18)], ids=["whole", "shrunk 4x"])
@pytest.mark.parametrize(
    "heads", [[], [(300, 200)], [(300, 200), (40, 500)], [(0, 0)], [(704, 576)], [(90, 90), (90, 90)]]
)
def test_a_density_map_sums_to_the_count(heads, grid):
    density = density_map(np.reshape(heads, (-1, 2)).astype(float), SIZE, grid)
    assert density.shape == grid[::-1]
    assert density.sum() == pytest.approx(len(heads), abs=1e-4)


def test_a_head_outside_the_frame_adds_nothing():
    assert density_map(np.array([[-3.0, 10], [10, 580]]), SIZE, (88, 72)).sum() == 0


def test_head_points_are_found_where_the_heads_were():
    heads = np.array([[101.0, 53], [400, 300], [430, 306], [650, 540]])
    found = head_points(density_map(heads, SIZE, (88, 72)), SIZE, 4)
    assert np.abs(found[np.argsort(found[:, 0])] - heads).max() < 2


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.floats(200, 260), st.floats(200, 260)), max_size=40))
def test_heads_that_merge_still_get_a_point_each(heads):
    heads = np.reshape(heads, (-1, 2))
    found = head_points(density_map(heads, SIZE, (88, 72)), SIZE, len(heads))
    assert found.shape == heads.shape
    assert ((found > 170) & (found < 290)).all()
