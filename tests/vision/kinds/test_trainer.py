import numpy as np
import pytest
import torch
from torch import nn

from vision.kinds.training import Diverged, Training
from vision.learning import trainer
from vision.learning.trainer import Lesson, Trainer


class Stopped(Exception):
    pass


def run(work, validate=lambda forward: {}, target=1.0, **given):
    def batch_at(step):
        pictures = np.random.default_rng(step).integers(0, 9, (2, 8, 8, 3), np.uint8)
        return [{"pixels": picture} for picture in pictures]

    def losses(output, batch):
        return {"loss": (output - target).square().mean()}

    torch.manual_seed(0)
    network = nn.Sequential(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.Dropout(), nn.Conv2d(4, 1, 3))
    work.mkdir(exist_ok=True)
    lesson = Lesson(network, batch_at, losses, validate, steps=16, learning_rate=0.05)
    return Trainer(lesson, Training([], [], work, work, work, **given)).run()


def test_a_resumed_run_ends_with_the_weights_of_an_undisturbed_one(tmp_path, monkeypatch):
    def stop_halfway(share):
        if share > 0.5:
            raise Stopped

    monkeypatch.setattr(trainer, "CHECKPOINT_EVERY_S", 0)
    with pytest.raises(Stopped):
        run(tmp_path / "broken", progress=stop_halfway)
    steps = []
    resumed = run(tmp_path / "broken", plot=lambda step, _: steps.append(step))
    assert steps == list(range(10, 17))
    torch.testing.assert_close(resumed, run(tmp_path / "whole"), rtol=0, atol=0)


def test_the_weights_that_validate_best_are_kept(tmp_path):
    errors, answers, lines = iter([5, 4, 3, 1, 2, 3, 4, 5, 6]), [], []

    def validate(forward):
        answers.append(forward(torch.ones(1, 3, 8, 8)))
        return {"validation error": next(errors)}

    weights = run(tmp_path, validate, log=lines.append)
    assert lines == ["Kept the weights of step 6, which validated best."]
    assert weights["1.num_batches_tracked"] <= 6
    assert not torch.equal(answers[3], answers[-1])


def test_a_loss_that_is_no_number_stops_training(tmp_path):
    with pytest.raises(Diverged, match="step 1"):
        run(tmp_path, target=float("nan"))
    assert not list(tmp_path.iterdir())
