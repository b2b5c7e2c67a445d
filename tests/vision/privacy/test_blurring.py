import numpy as np
import pytest

from vision.boxes import BODY, HEAD, HEAD_SHOULDER, Boxes
from vision.counting.seeing import NO_BOXES, Seen
from vision.privacy.blurring import blur, in_pixels, mask_of, masked

SIZE = 352, 288
HEAD_XY = 100, 60


class Finder:
    """Finds one thing in pictures that are not black."""

    def __init__(self, part=None, xyxy=()):
        self.part, self.xyxy = part, xyxy

    def see(self, bgr, size, min_score):
        density, boxes = np.zeros((bgr.shape[0] // 8, bgr.shape[1] // 8), np.float32), NO_BOXES
        if bgr.any() and self.part is None:
            row, column = (np.divide(HEAD_XY, size)[::-1] * density.shape).astype(int)
            density[row, column] = 0.1
        elif bgr.any() and min_score <= 0.1:
            boxes = Boxes(np.float32([self.xyxy]), np.float32([0.1]), np.uint8([self.part]))
        return Seen(density, boxes, None)


def picture(level):
    return np.full((*SIZE[::-1], 3), level, np.uint8)


def is_hidden(mask):
    x, y = HEAD_XY
    return in_pixels(mask, SIZE)[y - 5 : y + 5, x - 5 : x + 5].all()


@pytest.mark.parametrize(
    "finder",
    [
        Finder(HEAD, (94, 54, 106, 66)),
        Finder(HEAD_SHOULDER, (88, 54, 112, 77)),
        Finder(BODY, (86, 54, 114, 132)),
        Finder(),
    ],
    ids=["head", "head-shoulder", "body", "density"],
)
def test_any_faint_sign_of_a_head_hides_it_and_little_else(finder):
    ((_, _, mask),) = masked([(0, picture(99))], [finder])
    assert is_hidden(mask)
    assert (mask > 0).mean() < 0.01


def test_a_head_found_once_stays_hidden_just_before_and_after():
    pictures = [(number / 8, picture(99 * (number == 5))) for number in range(11)]
    found = list(masked(pictures, [Finder()]))
    assert [t for t, _, _ in found] == [t for t, _ in pictures]
    assert [number for number, (_, _, mask) in enumerate(found) if is_hidden(mask)] == [3, 4, 5, 6, 7]


@pytest.mark.parametrize("side", [24, 200])
def test_a_larger_head_is_blurred_more_and_the_rest_is_untouched(side):
    stripes = picture(0)
    stripes[:, np.arange(SIZE[0]) // (side // 24) % 2 == 0] = 255
    result = blur(stripes, mask_of(np.float32([[-4, -4, side, side]]), SIZE))
    assert result[:side, :side].std() < 10
    assert (result[side:] == stripes[side:]).all()
