import cv2
import numpy as np
import pytest
import torch

from vision.counting.items import frame_label
from vision.kinds.items import Item
from vision.kinds.stored import Stored
from vision.kinds.table import kind_named
from vision.kinds.training import Training
from vision.labels import PARTS, clean
from vision.simulation.crowd import FAR_Z_M, NEAR_Z_M, Crowd, loiterer, paint_hall
from vision.simulation.view import View


@pytest.fixture(autouse=True, scope="package")
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="package")
def frames(tmp_path_factory):
    """40 frames of one simulated camera, with from 0 to 19 people."""
    folder, rng = tmp_path_factory.mktemp("frames"), np.random.default_rng(0)
    view = View(height_m=5, pitch_deg=24, focal_px=750)
    hall, items = paint_hall(view, rng), []
    for number in range(40):
        spots = rng.uniform([-3, NEAR_Z_M], [3, FAR_Z_M], (number * 7 % 20, 2))
        crowd = Crowd(view, hall, [loiterer(rng, spot, 1) for spot in spots])
        people = [dict(zip(PARTS, boxes, strict=True)) for boxes in crowd.truth(0)[1].parts_xyxy.tolist()]
        label = frame_label(clean({"people": people, "nobody": not people}, view.size), view.size, 1)
        cv2.imwrite(str(path := folder / f"{number}.jpg"), crowd.render(0))
        items.append(Item(number, path.name, "hall", path, label))
    return items


@pytest.fixture(scope="package")
def train(frames, tmp_path_factory):
    def train(name, items=frames[:26], validation=frames[26:30], work=None, given=None, **values):
        kind, out = kind_named(name), tmp_path_factory.mktemp("model")
        parameters, work = kind.parameters(**values), work or tmp_path_factory.mktemp("work")
        kind.check(items, parameters)
        kind.train(Training(items, validation, out, work, work, **given or {}), parameters)
        return Stored(name, name, out)

    return train


@pytest.fixture(scope="package")
def scores(frames):
    def scores(model, items=frames[30:]):
        report = kind_named(model.kind).evaluate(model.load(), items, lambda _: None)
        return {score.key: score.value for score in report.scores}

    return scores
