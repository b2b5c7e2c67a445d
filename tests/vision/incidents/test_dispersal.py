import numpy as np
import pytest

from tests.vision.incidents.raising import raised
from vision.incidents.dispersal import DispersalWatch, Movers

STAND, WALK, JOG, RUN = 0.05, 0.9, 1.2, 2.2


def incidents(*phases, rate=5, boxed=True, spread=0.0):
    """Each phase is its length in seconds and the speed of everyone in view."""
    watch = DispersalWatch()

    def signs(t, speeds):
        count = len(speeds)
        angles = np.linspace(0, spread, count, endpoint=False)
        headings = np.c_[np.cos(angles), np.sin(angles)]
        people = Movers(np.array(speeds), headings, np.ones(count), np.full(count, boxed))
        return [watch.step(t, 1 / rate, count, people)]

    return raised(signs, [speeds for seconds, speeds in phases for _ in range(round(seconds * rate))], rate)


@pytest.mark.parametrize("rate", [2, 5])
@pytest.mark.parametrize("boxed", [True, False])
def test_a_calm_crowd_that_runs_is_one_incident(rate, boxed):
    (found,) = incidents((10, [WALK] * 12), (3, [RUN] * 9), (5, []), rate=rate, boxed=boxed)
    assert (found.start, found.end) == pytest.approx((10, 13))
    assert found.sign.facts == {"count_before": 12, "count_after": 9, "runners": 12}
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


@pytest.mark.parametrize(("spread", "variant"), [(0, "one_way"), (1.5, "one_way"), (2 * np.pi, "scattering")])
def test_the_spread_of_directions_tells_the_two_kinds_apart(spread, variant):
    (found,) = incidents((10, [WALK] * 12), (3, [RUN] * 9), spread=spread)
    assert found.sign.variant == variant


def test_a_camera_that_is_used_to_runners_is_not_alarmed_by_the_next_ones():
    lull, runners = (15, [STAND] * 12), (4, [RUN] * 12)
    assert len(incidents(lull, runners)) == 1
    assert incidents((200, [RUN] * 12), lull, runners) == []
