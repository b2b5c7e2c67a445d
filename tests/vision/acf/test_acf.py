from dataclasses import replace

import cv2
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from vision.acf.channels import CHANNELS, MIRRORED, Pyramid
from vision.acf.examples import Example
from vision.acf.forest import Forest, scan
from vision.acf.kind import KIND
from vision.acf.runtime import load
from vision.acf.windows import Window
from vision.boxes import BODY, iou
from vision.counting.items import frame_label, people_of
from vision.counting.seeing import see_still
from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.training import Training
from vision.labels import clean

SIZE = (352, 288)
SMALL = {"trees": 64, "depth": 2, "positives": 300, "negatives": 400, "smallest_body_px": 120}
SMALL |= {"smallest_head_px": 30}


def item_of(path, people, **more):
    return Item(0, path.name, "d", path, frame_label(clean({"people": people, **more}, SIZE), SIZE, 1))


def scene(folder, seed):
    """Three figures among blocks of colour."""
    rng = np.random.default_rng(seed)
    image = np.full((*SIZE[::-1], 3), 150, np.uint8)
    for x, y, w, h in rng.integers([0, 0, 10, 10], [350, 280, 80, 80], (25, 4)).tolist():
        cv2.rectangle(image, (x, y), (x + w, y + h), rng.integers(90, 255, 3).tolist(), -1)
    people = []
    for slot in range(3):
        x, y, r = rng.integers([slot * 110 + 35, 20, 9], [slot * 110 + 85, 160, 13]).tolist()
        cv2.circle(image, (x, y + r), r, (20, 20, 20), -1)
        cv2.rectangle(image, (x - 2 * r, y + 2 * r + 2), (x + 2 * r, y + 5 * r), (120, 30, 30), -1)
        for side in (-r, r):
            cv2.line(image, (x + side, y + 5 * r), (x + side, y + 9 * r), (40, 40, 40), 6)
        body, upper = ([x - 2 * r, y, x + 2 * r, y + tall * r] for tall in (9, 4))
        people.append({"body": body, "head_shoulder": upper, "head": [x - r, y, x + r, y + 2 * r]})
    cv2.imwrite(str(path := folder / f"{seed}.bmp"), image)
    return item_of(path, people)


@pytest.fixture(scope="module")
def items(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    return [scene(folder, seed) for seed in range(15)]


def training_in(folder, items, **more):
    for name in ("out", "work"):
        (folder / name).mkdir(exist_ok=True)
    return Training(items[:10], items[10:13], folder / "out", folder / "work", folder, **more)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, items):
    training = training_in(tmp_path_factory.mktemp("acf"), items)
    KIND.train(training, KIND.parameters(**SMALL))
    return training.out


def test_it_learns_the_labelled_parts_and_counts_each_person_once(trained, items):
    model = load(trained)
    assert model.parts == ("body", "head_shoulder", "head")
    for item in items[13:]:
        density, boxes, people = see_still(model, cv2.imread(str(item.path)))
        assert people.count == 3 == pytest.approx(density.sum())
        assert (iou(people_of(item).parts_xyxy[:, BODY], boxes.xyxy[people.bodies]).max(axis=1) > 0.6).all()


@pytest.mark.parametrize("size", [(64, 64), (4000, 16)])
def test_a_blank_picture_of_any_shape_has_nobody(trained, size):
    assert see_still(load(trained), np.full((*size[::-1], 3), 150, np.uint8)).people.count == 0


def test_a_killed_run_resumes_at_its_round_and_ends_with_the_same_model(trained, items, tmp_path):
    def die(share):
        if share > 0.15:
            raise KeyboardInterrupt

    lines, training = [], training_in(tmp_path, items)
    with pytest.raises(KeyboardInterrupt):
        KIND.train(replace(training, progress=die), KIND.parameters(**SMALL))
    KIND.train(replace(training, log=lines.append), KIND.parameters(**SMALL))
    assert lines[0].startswith("body, round 3 of 4")
    for file in trained.iterdir():
        assert (training.out / file.name).read_bytes() == file.read_bytes()


def test_unboxed_people_and_ignored_regions_are_never_background(items):
    item = item_of(
        items[0].path, [{"body": [20, 20, 60, 120]}, {"point": [150, 40]}], ignored=[[250, 0, 352, 288]]
    )
    example = Example(item, Window(BODY, 0.4, 100), 0.5)
    xyxy = example.window.boxes(example.pyramid, example._anywhere(np.random.default_rng(0), 2000))
    xyxy = xyxy[example._background(xyxy)] / 2
    assert len(xyxy) > 50
    assert iou(xyxy, np.array([[130, 32, 170, 132]])).max() < 0.3
    assert xyxy[:, 0].max() < 250
    assert iou(xyxy, np.array([[20, 20, 60, 120]])).max() < 0.3


def test_frames_of_nobody_train_and_do_not_silence_the_calibration(items, tmp_path):
    cv2.imwrite(str(path := tmp_path / "empty.bmp"), np.full((*SIZE[::-1], 3), 150, np.uint8))
    cv2.imwrite(str(strip := tmp_path / "strip.bmp"), np.zeros((16, 4000, 3), np.uint8))
    empty = item_of(path, [], nobody=True)
    narrow = replace(empty, path=strip, label=empty.label | {"size": [4000, 16]})
    training = replace(training_in(tmp_path, items), train=[empty, narrow, *items[:13]], validation=[empty])
    KIND.train(training, KIND.parameters(**SMALL, parts="body"))
    assert see_still(load(training.out), cv2.imread(str(items[14].path))).people.count == 3


def test_labels_that_cannot_teach_are_refused_with_what_to_do(items, tmp_path):
    with pytest.raises(BadInput, match=r"0 body boxes.*Label more boxes"):
        KIND.check([item_of(items[0].path, [{"point": [9, 9]}])] * 20, KIND.parameters())
    with pytest.raises(BadInput, match="0 head-shoulder boxes"):
        KIND.check(
            [item_of(items[0].path, [{"body": [0, 0, 9, 30]}])] * 20, KIND.parameters(parts="head_shoulder")
        )
    with pytest.raises(BadInput, match="Lower that parameter"):
        KIND.train(training_in(tmp_path, items), KIND.parameters(smallest_body_px=400))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("features", lambda array: array + 100_000),
        ("features", lambda array: -array - 1),
        ("features", lambda array: array[:, :2].copy()),
        ("thresholds", lambda array: array[:-1]),
        ("leaves", lambda array: array * np.float32("nan")),
        ("floors", lambda array: array.astype(float)),
        ("window", lambda array: array * [1, 0.001]),
        ("calibration", lambda array: -array),
        ("refinement", None),
    ],
)
def test_a_damaged_file_is_refused(trained, tmp_path, name, damage):
    arrays = load_file(trained / "body.safetensors")
    array = arrays.pop(name)
    save_file(arrays | ({name: damage(array)} if damage else {}), tmp_path / "body.safetensors")
    with pytest.raises(BadInput, match="damaged"):
        load(tmp_path)


def test_the_channels_of_a_mirrored_picture_are_the_mirrored_channels(items):
    image = cv2.imread(str(items[0].path))
    cells, mirrored = (Pyramid(one, 1)[0].cells.astype(int) for one in (image, cv2.flip(image, 1)))
    assert np.abs(cells[:, ::-1, MIRRORED] - mirrored).max() <= 1


def test_the_cascade_agrees_with_walking_each_tree():
    rng, shape = np.random.default_rng(0), (3, 2, CHANNELS)
    cells = rng.integers(256, size=(7, 9, CHANNELS), dtype=np.uint8)
    forest = Forest(
        rng.integers(np.prod(shape), size=(6, 7), dtype=np.int32),
        rng.integers(256, size=(6, 7), dtype=np.uint8),
        rng.normal(size=(6, 8)).astype(np.float32),
        np.full(6, -1, np.float32),
    )
    expected = {}
    for row, column in np.ndindex(5, 8):
        window, steps = cells[row : row + 3, column : column + 2].ravel(), []
        for features, thresholds, leaves, _ in zip(*forest, strict=True):
            node = 0
            while node < 7:
                node = 2 * node + 1 + int(window[features[node]] > thresholds[node])
            steps.append(leaves[node - 7])
        if np.cumsum(steps).min() >= -1:
            expected[row, column] = sum(steps)
    rows, columns, scores = scan(forest, cells, shape)
    assert 0 < len(expected) < 40
    assert dict(zip(zip(rows, columns, strict=True), scores, strict=True)) == pytest.approx(
        expected, abs=1e-5
    )
