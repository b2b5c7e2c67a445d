from dataclasses import replace

import numpy as np
import pytest
import torch

from vision.boxes import BODY, HEAD
from vision.crowdnet.crops import Crops, Labelled, Source
from vision.crowdnet.layout import CHANNELS, DENSITY, SCORES
from vision.crowdnet.losses import losses
from vision.crowdnet.targets import build_targets
from vision.people import People, likely_parts

SIZE = (256, 256)
HEAD_BOX = [[92, 52, 108, 68]]


def gradient(people):
    targets = build_targets(people, likely_parts(people), SIZE)
    output = torch.zeros(1, CHANNELS, 32, 32, requires_grad=True)
    sum(losses(output, {name: torch.from_numpy(v)[None] for name, v in targets.items()}).values()).backward()
    return output.grad[0].numpy()


def test_a_missing_part_is_unknown_and_never_background():
    scores = gradient(People.from_boxes(HEAD, HEAD_BOX))[SCORES]
    assert scores[HEAD, 7, 12] < 0
    assert not scores[BODY, 8:18, 11:14].any()
    assert scores[BODY, 28, 28] > 0


def test_an_ignored_region_teaches_nothing():
    found = gradient(replace(People.from_points([]), ignored_xyxy=np.array([[0, 0, 127, 127]])))
    assert not found[:, :16, :16].any()
    assert (found[:4, 16:, 16:] > 0).all()


def test_a_frame_that_may_lack_people_teaches_no_count():
    assert not gradient(replace(People.from_boxes(HEAD, HEAD_BOX), everyone=False))[DENSITY].any()


@pytest.mark.parametrize("index", range(12))
def test_labels_follow_the_picture_through_cropping_and_mirroring(index):
    image = np.zeros((200, 300, 3), np.uint8)
    image[70:130, 130:160] = 255
    example = Labelled(lambda: image, People.from_boxes(BODY, [[130, 70, 160, 130]]))
    crop = Crops([Source([example], 1, (0.6, 1.0))], 320, seed=0)[index]
    x1, y1, x2, y2 = crop["box"][BODY][crop["box_weight"][BODY] > 0][0].round().astype(int)
    grey = crop["pixels"].mean(axis=2)
    assert grey[y1 + 3 : y2 - 3, x1 + 3 : x2 - 3].min() > 120
    assert grey[y1:y2, [x1 - 4, x2 + 4]].max() < 70
    assert crop["density"].sum() == pytest.approx(1)
