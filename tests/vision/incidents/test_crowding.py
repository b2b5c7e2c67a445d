import numpy as np
import pytest

from tests.vision.incidents.raising import kinds, raised, ramp
from vision.incidents import fruin
from vision.incidents.crowding import Capacity, ZoneWatch

THIRTY = Capacity(30, None, "walkway")


def incidents(counts, capacity=THIRTY, level="normal"):
    watch = ZoneWatch()
    return raised(lambda t, count: watch.step(t, 1, count, 7, capacity), counts, level=level)


def test_a_filling_zone_warns_before_it_is_over_and_then_grows_critical():
    ahead, over = incidents([5] * 30 + ramp(5, 50, 180))
    reaches_s = 30 + 100
    assert kinds([ahead, over]) == ["crowding_ahead", "crowding"]
    assert 20 < reaches_s - ahead.raised < 60
    assert ahead.sign.facts["per_minute"] == pytest.approx(15, abs=2)
    assert (over.start, over.raised) == pytest.approx((reaches_s + 3, reaches_s + 13), abs=2)
    assert (over.severity, over.sign.zone, round(over.sign.facts["peak"])) == ("critical", 7, 49)


@pytest.mark.parametrize(
    "counts",
    [
        pytest.param([30.3] * 100, id="at the limit"),
        pytest.param([10] * 30 + [40] * 6 + [10] * 30, id="a group passes through"),
        pytest.param([3] * 40 + ramp(3, 26, 4) + [26] * 60, id="a trainload that fits"),
        pytest.param(np.random.default_rng(0).normal(24, 3, 900).tolist(), id="a noisy count"),
        pytest.param(ramp(28, 5, 100), id="emptying"),
    ],
)
def test_a_zone_that_does_not_stay_over_raises_nothing(counts):
    assert incidents(counts) == []


def test_a_count_that_dips_under_the_limit_is_still_one_incident():
    (found,) = incidents(([36] * 20 + [25] * 10) * 4)
    assert (found.severity, found.end) == ("warning", pytest.approx(111, abs=1))


def test_a_higher_sensitivity_waits_less():
    counts = [10] * 5 + [36] * 15
    assert [len(incidents(counts, level=level)) for level in ("low", "normal", "high")] == [0, 1, 1]


@pytest.mark.parametrize(
    ("use", "limit", "letter"), [("walkway", 10, "F"), ("stairs", 15, "F"), ("platform", 25, "D")]
)
def test_an_area_gives_the_limit_and_fruins_level(use, limit, letter):
    (found,) = incidents([30] * 20, Capacity(None, 10, use))
    assert found.sign.facts == {"peak": 30, "limit": limit, "per_m2": 3, "fruin": letter}


def test_each_level_includes_its_top():
    assert [fruin.level(density, "walkway") for density in (0, 0.31, 0.32, 1.08, 2.15, 2.16)] == list(
        "AABDEF"
    )
