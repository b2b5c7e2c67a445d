"""Faults are told from the pictures themselves; only the count and the speed are made up."""

import cv2
import numpy as np
import pytest

from tests.vision.incidents.raising import raised
from vision.incidents.faults import FaultWatch
from vision.incidents.moved import ViewWatch
from vision.pipeline.picture import measure
from vision.simulation import mishaps
from vision.simulation.crowd import random_frame

ONSET_S = 6
HALL = cv2.resize(random_frame(3)[0], (192, 144), interpolation=cv2.INTER_AREA)


def alive(picture, t):
    """With a walker, and a sensor's noise."""
    picture = cv2.circle(picture.copy(), (round(20 + 7 * t) % 192, 100), 6, (0, 0, 0), -1)
    return cv2.add(picture, np.random.default_rng(round(t)).integers(0, 6, picture.shape, np.uint8))


def faults(pictures, people):
    """`people(t)` gives the count and the speed. There is a sample a second."""
    watch, view = FaultWatch(), ViewWatch()
    greys = [cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in pictures]

    def signs(t, number):
        picture, sketch = measure(pictures[number], greys[max(number - 1, 0) : number + 1])
        return [watch.step(t, 1, picture, *people(t)) or view.step(t, sketch)]

    return [(one.sign.variant, one.start) for one in raised(signs, range(len(pictures)))]


def with_mishap(mishap, seconds=30):
    pictures = [alive(HALL, t) for t in range(seconds)]
    return pictures[:ONSET_S] + [mishap(picture, t) for t, picture in enumerate(pictures[ONSET_S:])]


def nobody(t):
    return 0, 0


@pytest.mark.parametrize(
    ("mishap", "variant"),
    [
        (mishaps.black, "black"),
        (mishaps.covered, "covered"),
        (mishaps.blue_screen, "no_signal"),
        (mishaps.snow, "no_signal"),
        (mishaps.turned, "moved"),
    ],
)
def test_each_fault_is_named_once_from_where_it_begins(mishap, variant):
    assert faults(with_mishap(mishap, 60), nobody) == [(variant, pytest.approx(ONSET_S, abs=1))]


@pytest.mark.parametrize("mishap", [mishaps.night, mishaps.flickering, mishaps.shaking, mishaps.train])
def test_night_light_shaking_and_a_train_are_no_faults(mishap):
    assert faults(with_mishap(mishap), nobody) == []


def test_people_stuck_in_mid_stride_are_a_frozen_picture_though_its_clock_ticks():
    pictures = [mishaps.clocked(picture, t) for t, picture in enumerate(with_mishap(lambda *_: HALL))]
    assert faults(pictures, lambda t: (2, 0.8 * (t <= ONSET_S + 1))) == [("frozen", ONSET_S + 1)]


@pytest.mark.parametrize("count", [0, 1], ids=["empty", "with a poster"])
def test_a_still_view_whose_frames_are_repeated_is_no_fault(count):
    assert faults([HALL] * 100, lambda t: (count, 0)) == []


def test_an_empty_view_is_frozen_once_its_clock_has_stopped():
    pictures = [mishaps.clocked(HALL, min(t, 40)) for t in range(110)]
    assert faults(pictures, nobody) == [("frozen", 41)]


def test_a_cut_is_told_from_a_crowd_that_bolts_on_a_plain_floor():
    def is_cut(before, after):
        return FaultWatch(likeness=0.95).is_cut(measure(np.dstack([after] * 3), [before, after])[0])

    floor = np.full((144, 192), 200, np.uint8)
    crowd = floor.copy()
    crowd[60:80, ::24] = crowd[60:80, 1::24] = crowd[60:80, 2::24] = 0
    assert not is_cut(crowd, np.roll(crowd, 12, axis=1))
    assert is_cut(crowd, HALL[..., 1] // 2)
