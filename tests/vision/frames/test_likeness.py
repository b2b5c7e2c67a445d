from itertools import islice

import cv2
import numpy as np

from vision.boxes import BODY, Boxes
from vision.counting.seeing import Seen
from vision.frames.fitting import fit_still, signature_of_pixels
from vision.frames.likeness import CELLS, TOLERANCE, Originals, cells_of, differences
from vision.frames.picking import doubt_in, most_useful
from vision.video import Video


def matches(signatures):
    originals = Originals(cells_of(signatures))
    return [originals.match_or_add(row) for row in range(len(signatures))]


def fixed_camera(count, people, seed=0):
    random = np.random.default_rng(seed)
    grey = random.integers(90, 200, CELLS) + random.integers(-2, 3, (count, CELLS))
    for _ in range(people):
        grey[np.arange(count), random.integers(200, 700, count)] -= random.integers(5, 60, count)
    return cells_of([row.tobytes() for row in grey.clip(0, 255).astype(np.uint8)])


def test_copies_match_and_other_moments_of_a_fixed_camera_do_not(shared_data):
    seconds = [frame.bgr() for frame in islice(Video(shared_data / "pets2009/s2l1.mp4").frames(), 0, 140, 7)]
    first = seconds[0]
    copies = [
        cv2.imencode(".jpg", first, [cv2.IMWRITE_JPEG_QUALITY, 30]),
        cv2.imencode(".png", cv2.resize(first, (384, 288), interpolation=cv2.INTER_AREA)),
        cv2.imencode(".jpg", cv2.convertScaleAbs(first, alpha=0.85)),
    ]
    signatures = [*map(signature_of_pixels, seconds)]
    signatures += [fit_still(copy.tobytes(), "a", False).signature for _, copy in copies]
    assert matches(signatures) == [None] * 20 + [0, 0, 0]


def test_one_person_of_the_smallest_size_tells_frames_apart_wherever_they_stand():
    empty = np.tile(np.linspace(60, 200, 704).astype(np.uint8), (576, 1))
    for x in range(330, 360, 3):
        visited = empty.copy()
        visited[x : x + 30, x : x + 11] = 60
        assert matches([signature_of_pixels(empty), signature_of_pixels(visited)]) == [None, None]


def test_the_tree_finds_what_comparing_every_pair_finds():
    cells = fixed_camera(900, people=1)
    originals, kept = Originals(cells, known=1), [0]
    for row in range(1, len(cells)):
        nearest = differences(cells[kept], cells[row]).min()
        match = originals.match_or_add(row)
        assert (match is not None) == (nearest <= TOLERANCE)
        kept += [row] if match is None else []
    assert 200 < len(kept) < 850


def test_a_frame_is_compared_with_few_others_even_if_all_have_one_background():
    for cells in (fixed_camera(4000, people=5), fixed_camera(4000, people=0)):
        originals = Originals(cells)
        for row in range(len(cells)):
            originals.match_or_add(row)
        assert originals.comparisons < 100 * len(cells)


def test_picks_are_unlike_each_other_and_unlike_what_is_held():
    views = fixed_camera(5, people=30)
    picked = most_useful(views.repeat(10, axis=0), np.zeros(50), np.zeros(50), held=views[:2], count=10)
    assert sorted(row // 10 for row in picked) == [2, 3, 4]


def test_among_equally_new_frames_the_doubtful_are_picked():
    doubts = np.random.default_rng(1).permutation(200).astype(float)
    picked = most_useful(fixed_camera(200, people=60), doubts, np.zeros(200), held=cells_of([]), count=10)
    assert len(picked) == 10
    assert doubts[picked].min() > 120


def test_a_busy_camera_gets_more_picks_than_a_quiet_one_but_not_all():
    cells = np.vstack([fixed_camera(100, people=60), fixed_camera(100, people=20, seed=1)])
    cameras = np.arange(200) // 100
    picked = most_useful(cells, np.arange(200.0)[::-1], cameras, held=cells_of([]), count=20)
    assert 3 <= cameras[picked].sum() < 10


def test_doubt_comes_from_middling_scores_and_from_heads_without_boxes():
    def doubt(scores, heads):
        boxes = Boxes(
            xyxy=np.zeros((len(scores), 4)), score=np.array(scores), part=np.full(len(scores), BODY)
        )
        return doubt_in(Seen(np.array([[heads]]), boxes, None))

    assert doubt([0.99, 0.98, 0.02], 2.0) < 0.1
    assert doubt([0.55, 0.52, 0.02], 2.0) > 1.5
    assert doubt([0.99, 0.98, 0.02], 9.0) > 6
