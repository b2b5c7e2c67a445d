import numpy as np

from vision.boxes import HEAD
from vision.formats import public_sets
from vision.images import read_image


def test_points_are_x_then_y_and_lie_on_their_images(shared_data):
    samples = shared_data / "samples"
    rows = [*public_sets.shanghaitech(samples / "shanghaitech", "B", "test")]
    rows += [*public_sets.mall(samples / "mall", "train")][:3]
    assert [len(people) for _, people in rows[:1] + rows[4:5]] == [23, 29]
    for image, people in rows:
        assert (people.heads_xy.max(axis=0) <= read_image(image).shape[1::-1]).all()


def test_no_training_frame_is_in_a_test_split(shared_data):
    assert not list(public_sets.mall(shared_data / "samples" / "mall", "test"))


def test_scut_heads_have_boxes_with_area(shared_data):
    rows = list(public_sets.scut_head(shared_data / "samples" / "scut_head", "train"))
    heads = np.vstack([people.parts_xyxy[:, HEAD] for _, people in rows])
    assert len(heads) > len(rows) > 0
    assert (heads[:, 2:] > heads[:, :2]).all()
