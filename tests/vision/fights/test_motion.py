import cv2
import numpy as np
import pytest

from tests.vision.fights.scenes import HEIGHT, STEP_S, WIDTH, filmed, patches_of, scene
from vision.fights import tracklets
from vision.fights.steps import grey_size, step_between
from vision.fights.windows import shows_fight, windows_of
from vision.kinds.items import Item
from vision.metrics.classes import area_under_roc

STILL = scene(0, walkers=0)


def test_the_first_region_is_the_fight_and_not_a_walker():
    x1, y1, x2, y2 = patches_of(scene(1, walkers=4, fight_at=(0.8, 0.25)))[0].where
    assert x1 < 0.8 < x2
    assert y1 < 0.25 < y2
    assert (x2 - x1) * (y2 - y1) < 0.2


def shaken(picture, number):
    motion = np.float32([[1, 0, 5 * (-1) ** number], [0, 1, 3 * (number % 3)]])
    return cv2.warpAffine(picture, motion, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)


@pytest.mark.parametrize(
    "pictures",
    [
        STILL,
        [shaken(picture, number) for number, picture in enumerate(STILL)],
        [cv2.convertScaleAbs(picture, alpha=(1, 0.5)[number % 2]) for number, picture in enumerate(STILL)],
        STILL[:5] + scene(1, walkers=0)[5:],
        scene(2, count=1, walkers=5) * 5 + scene(2, walkers=5)[-1:] * 5,
        [np.zeros((HEIGHT, WIDTH), np.uint8), np.full((HEIGHT, WIDTH), 255, np.uint8)] * 5,
    ],
    ids=["still", "shaking", "flickering", "cut", "jump", "flashing"],
)
def test_what_only_the_camera_or_the_light_does_leaves_nothing_to_score(pictures):
    assert patches_of(pictures) == []


def test_a_gap_is_no_step():
    assert step_between(*STILL[:2], STEP_S)
    assert step_between(*STILL[:2], 0.6) is None


@pytest.mark.parametrize("size", [(16, 4096), (8192, 16), (704, 576)])
def test_any_shape_of_picture_gives_finite_features(size):
    pictures = [cv2.resize(picture, grey_size(size, 1)) for picture in scene(3, fight_at=(0.5, 0.5))]
    patch = patches_of(pictures)[0]
    assert np.isfinite(np.hstack([patch.flow(), patch.tracklets(), patch.differences(True).ravel()])).all()


def test_points_that_go_together_and_points_that_oppose_each_other():
    places = np.tile(np.random.default_rng(0).random(11) + 0j, (5, 1))
    together = tracklets.interaction(tracklets.Tracklets(places, np.full((5, 11), 10 + 0j)))
    assert np.hstack(together) == pytest.approx([1] * 5 + [0] * 5 + [10] * 5 + [1] * 11, abs=0.01)
    # Five go left and six right, so each has six or five opponents among its ten neighbours.
    opposed = tracklets.interaction(tracklets.Tracklets(places, np.tile([-10 + 0j] * 5 + [10] * 6, (5, 1))))
    assert opposed.conflict == pytest.approx(60 / 11, abs=0.02)
    assert opposed.collectiveness.max() < 0


def test_points_that_swap_neighbours_are_unstable():
    places = np.random.default_rng(0).random((8, 48)) + 0j
    assert (
        tracklets.interaction(tracklets.Tracklets(places, np.ones((8, 48), complex))).stability.mean() < 0.05
    )


def test_the_frame_rate_does_not_show_in_the_windows(tmp_path):
    pictures = scene(4, count=15, fight_at=(0.5, 0.5))
    slow, fast = (
        list(windows_of(Item(1, "", "", filmed(tmp_path / f"{rate}.mp4", pictures, rate), {})))
        for rate in (25, 30)
    )
    for windows in (slow, fast):
        assert [(round(one.end_s, 2), len(one.patches[0].steps)) for one in windows] == [(1.6, 8), (2.6, 8)]


@pytest.mark.parametrize(
    ("start_s", "expected"), [(0, False), (1, None), (1.6, True), (3, True), (4.5, None)]
)
def test_a_window_at_the_edge_of_a_span_has_no_class(start_s, expected):
    assert shows_fight({"fight": True, "spans": [[2, 5]]}, start_s, start_s + 1.6) is expected


def test_the_area_under_the_curve_counts_ties_as_half():
    assert area_under_roc([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9]) == 0.875
