import numpy as np
import pytest

from vision.boxes import Boxes
from vision.metrics.counts import score_counts
from vision.metrics.detection import average_precision

A, B, C = [0, 0, 10, 10], [20, 0, 30, 10], [40, 0, 50, 10]


@pytest.mark.parametrize(
    ("best_first", "ignored", "expected"),
    [
        ([A, B], [], 1),
        ([], [], 0),
        ([A], [], 0.5),
        ([A, A, B], [], 0.5 + 0.5 * 2 / 3),
        ([C, A, B], [], 2 / 3),
        ([C, A, B], [C], 1),
        ([[0, 0, 10, 4]], [], 0),
    ],
)
def test_average_precision(best_first, ignored, expected):
    count = len(best_first)
    found = Boxes(np.reshape(best_first, (-1, 4)), np.linspace(0.9, 0.1, count), np.zeros(count))
    assert average_precision([(found, np.array([A, B]), np.reshape(ignored, (-1, 4)))]) == pytest.approx(
        expected
    )


def test_count_scores():
    assert score_counts([2, 4, 6], [1, 2, 3]) == pytest.approx((2, (14 / 3) ** 0.5, 2, 1))
    assert np.isnan(score_counts([6, 6], [5, 7]).correlation)
