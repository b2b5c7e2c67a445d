import pytest

from tests.vision.incidents.raising import kinds, raised, ramp
from vision.incidents.unusual import CrowdWatch, Usual

WALK, STILL = 0.7, 0.03
NEW = Usual()


def crowd(counts, speed=WALK, floor_m2=40):
    return [(count, count / floor_m2, speed) for count in counts]


def incidents(samples, usual=NEW):
    watch = CrowdWatch()
    return raised(lambda t, sample: watch.step(t, 1, *sample, usual), samples)


@pytest.mark.parametrize("filling_s", [60, 1200])
@pytest.mark.parametrize("usual", [NEW, Usual(25, by_hour=True)])
def test_a_build_up_is_unusual_and_then_a_standstill(filling_s, usual):
    found = incidents(crowd([10] * 60 + ramp(10, 90, filling_s)) + crowd([90] * 600, STILL), usual)
    assert kinds(found) == ["unusual_crowd", "standstill"]
    assert found[0].raised < 60 + filling_s < found[1].raised < 60 + filling_s + 35
    assert [one.end for one in found] == [660 + filling_s] * 2
    assert [one.severity for one in found] == ["warning", "critical"]


def test_a_dense_crowd_that_stops_is_raised_without_having_grown():
    assert kinds(incidents(crowd([80] * 60) + crowd([80] * 60, STILL))) == ["standstill"]


@pytest.mark.parametrize(
    ("samples", "usual"),
    [
        pytest.param(crowd([500] * 300, STILL, 200), NEW, id="a seated audience"),
        pytest.param(crowd([2] * 60 + ramp(2, 80, 300), floor_m2=300), NEW, id="a new camera's loose rush"),
        pytest.param(crowd(ramp(5, 90, 200)) + crowd([90] * 90, STILL), Usual(85, True), id="the daily rush"),
        pytest.param(crowd([1] * 60 + [15] * 60, floor_m2=5), Usual(2, True), id="a party at night"),
    ],
)
def test_ordinary_crowds_raise_nothing(samples, usual):
    assert incidents(samples, usual) == []


def test_a_new_camera_learns_from_the_first_trainload():
    wave = crowd([5] * 120 + ramp(5, 70, 30) + [70] * 40 + ramp(70, 5, 30))
    assert kinds(incidents(wave * 4)) == ["unusual_crowd"]
