from types import SimpleNamespace

import numpy as np
import pytest

from vision.pipeline.sampling import samples


def trails(times, start_s=0):
    return [[frame.t for frame in trail] for trail in samples((SimpleNamespace(t=t) for t in times), start_s)]


@pytest.mark.parametrize(
    ("rate", "each_second"), [(25, 5), (29.97, 5), (60, 5), (7, 5), (5, 5), (2, 2), (1, 1)]
)
def test_five_frames_of_each_second_or_all_there_are(rate, each_second):
    assert len(trails(np.arange(0, 10, 1 / rate).round(6))) == 10 * each_second


def test_flow_runs_through_the_frame_halfway_but_not_over_a_gap():
    times = [round(n * 0.04, 2) for n in (*range(7), *range(100, 106))]
    assert trails(times) == [[0], [0, 0.08, 0.2], [4], [4, 4.08, 4.2]]
    assert trails(times, start_s=4) == [[4], [4, 4.08, 4.2]]
