import cv2
import numpy as np

from vision.motion.flow import medians, velocities

POINTS = np.array([[200.0, 200], [400, 300]])


def texture(seed):
    noise = np.random.default_rng(seed).integers(0, 256, (48, 58), np.uint8)
    return cv2.resize(noise, (352, 288), interpolation=cv2.INTER_CUBIC)


def test_velocities_are_in_frame_pixels_a_second():
    greys = [np.roll(texture(0), (-n, 4 * n), axis=(0, 1)) for n in range(3)]
    assert np.allclose(velocities(greys, 0.2, POINTS, (704, 576)), [80, -20], atol=2)


def test_one_picture_or_a_flash_gives_no_velocity():
    assert np.isnan(velocities([texture(0)], 0, POINTS, (704, 576))).all()
    assert np.isnan(velocities([texture(0) // 4, texture(0) // 4 + 150], 0.2, POINTS, (704, 576))).all()


def test_a_median_leaves_out_lost_points():
    lost = [np.nan, np.nan]
    found = medians(np.array([[[1, 9], [2, 8], [50, 7]], [[1, 2], lost, [3, 4]], [lost, lost, lost]]))
    np.testing.assert_array_equal(found, [[2, 8], [2, 3], lost])
