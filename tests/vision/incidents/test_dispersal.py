import numpy as np
import pytest

from vision.incidents.dispersal import DispersalDetector

STAND, WALK, JOG, RUN = 0.05, 0.9, 1.2, 2.2


def incidents(*phases, rate=5, boxed=True):
    """Each phase is its length in seconds and the speed of everyone in view."""
    detector, found, t = DispersalDetector(), {}, 0.0
    for seconds, speeds in phases:
        for _ in range(round(seconds * rate)):
            t, count = t + 1 / rate, len(speeds)
            incident = detector.step(
                t, 1 / rate, count, np.array(speeds), np.ones(count), np.full(count, boxed)
            )
            if incident:
                found[incident.raised] = incident
    return list(found.values())


@pytest.mark.parametrize("rate", [2, 5])
@pytest.mark.parametrize("boxed", [True, False])
def test_a_calm_crowd_that_runs_is_one_incident(rate, boxed):
    (found,) = incidents((10, [WALK] * 12), (3, [RUN] * 9), (5, []), rate=rate, boxed=boxed)
    assert (found.start, found.end, found.people, found.closed) == pytest.approx((10, 13, 12, True))
    assert found.raised == pytest.approx(10.8, abs=0.21)


@pytest.mark.parametrize(
    "phases",
    [
        pytest.param([(10, [STAND] * 20), (10, [WALK] * 20)], id="a crowd starts to walk"),
        pytest.param([(10, [STAND] * 20), *((1, [WALK] * n) for n in range(18, 0, -3))], id="boarding"),
        pytest.param([(30, [RUN] * 50)], id="a race"),
        pytest.param([(10, [WALK] * 15), (4, [WALK] * 12 + [RUN] * 3)], id="a few run for a train"),
        pytest.param([(10, [STAND] * 2), (4, [RUN] * 2)], id="two are no crowd"),
        pytest.param([(10, [STAND] * 20), (0.4, [RUN] * 20), (5, [STAND] * 20)], id="a jolt"),
        pytest.param([(10, [STAND] * 20), *[(0.2, [RUN] * 20), (0.2, [STAND] * 20)] * 20], id="flicker"),
        pytest.param([(10, [STAND] * 15), (4, [JOG] * 15)], id="a brisk start in a view that stays full"),
    ],
)
def test_ordinary_scenes_raise_nothing(phases):
    assert incidents(*phases) == []


def test_a_jog_is_enough_when_the_view_empties():
    assert len(incidents((10, [STAND] * 15), (2, [JOG] * 7))) == 1


def test_a_second_dispersal_is_a_second_incident_and_a_faster_one_is_surer():
    calm = (10, [STAND] * 15)
    first, second = incidents(calm, (2, [1.5] * 15), calm, (2, [RUN] * 6))
    assert 0.5 < first.confidence < second.confidence < 1
