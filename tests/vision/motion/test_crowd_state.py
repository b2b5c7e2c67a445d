import numpy as np
import pytest

from vision.motion.crowd_state import distribution_entropy, kinetic_energy, mean_radius

SIZE = (200, 100)


@pytest.mark.parametrize(
    ("heads", "bits"),
    [
        ([], 0),
        ([(5, 5), (6, 6)], 0),
        ([(5, 2), (200, 100)], 1),
        ([(5, 2), (105, 2)], 0.5),
        ([(10 * n + 5, 5 * n + 2) for n in range(20)], np.log2(20)),
    ],
)
def test_entropy(heads, bits):
    assert distribution_entropy(np.reshape(heads, (-1, 2)), SIZE) == pytest.approx(bits)


def test_kinetic_energy_uses_the_real_time_step():
    before = mean_radius(np.array([[103, 54], [97, 46]]), SIZE)
    after = mean_radius(np.array([[106, 58], [94, 42]]), SIZE)
    assert (before, after) == (5, 10)
    assert kinetic_energy(before, after, 0.2) == pytest.approx(312.5)
    assert kinetic_energy(before, after, 1.0) == pytest.approx(12.5)
    assert kinetic_energy(before, mean_radius(np.zeros((0, 2)), SIZE), 0.2) == 0
