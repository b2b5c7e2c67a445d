import pytest
import torch
from torch.utils.data import default_collate

from vision.crowdnet.crops import Crops, Example, Source, typical_pictures
from vision.crowdnet.decode import decode_density
from vision.crowdnet.export import load_network, save_model
from vision.crowdnet.losses import losses
from vision.crowdnet.network import CrowdNet
from vision.crowdnet.runtime import CrowdModel
from vision.crowdnet.trainer import Diverged, Settings, Trainer
from vision.simulation.crowd import random_frame
from vision.starter.models import PEOPLE

SMALL = Settings(steps=4, batch=2, crop_px=96, checkpoint_every=2, bfloat16=False)


class Stopped(Exception):
    pass


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    # Torch's threads spin while they wait for each other, which on a busy machine takes fifty times as long.
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def sources():
    frames = map(random_frame, (2001, 2002))
    return [Source("simulated", [Example(lambda image=image: image, people) for image, people in frames], 1)]


def fresh():
    torch.manual_seed(0)
    return CrowdNet()


def test_training_lowers_the_loss_on_unseen_crops(sources, tmp_path):
    batch = default_collate([Crops(sources, 256, seed=9)[index] for index in range(8)])

    def loss(network):
        with torch.no_grad():
            return sum(losses(network.train()(batch["pixels"].permute(0, 3, 1, 2).float()), batch).values())

    settings = Settings(steps=30, batch=4, crop_px=160, learning_rate=5e-3, bfloat16=False)
    assert loss(Trainer(fresh(), settings, tmp_path / "c").run(sources, lambda *_: None)) < 0.8 * loss(
        fresh()
    )


def test_a_resumed_run_ends_with_the_weights_of_an_undisturbed_one(sources, tmp_path):
    def stop_at_three(step, _):
        if step == 3:
            raise Stopped

    whole = Trainer(fresh(), SMALL, tmp_path / "whole").run(sources, lambda *_: None)
    with pytest.raises(Stopped):
        Trainer(fresh(), SMALL, tmp_path / "broken").run(sources, stop_at_three)
    steps = []
    resumed = Trainer(CrowdNet(), SMALL, tmp_path / "broken").run(sources, lambda step, _: steps.append(step))
    assert steps == [3, 4]
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())


def test_a_loss_that_is_no_number_stops_training(sources, tmp_path):
    network = fresh()
    network.out.bias.data.fill_(float("nan"))
    with pytest.raises(Diverged, match="step 1"):
        Trainer(network, SMALL, tmp_path / "c").run(sources, lambda *_: None)
    assert not (tmp_path / "c").exists()


def test_int8_graphs_count_as_their_torch_module_does(sources, tmp_path):
    network = load_network(PEOPLE.folder)
    save_model(network, tmp_path, typical_pictures(sources, 8))
    image, people = random_frame(2003)
    with torch.no_grad():
        exact = decode_density(
            network(torch.from_numpy(image).permute(2, 0, 1)[None].float())[0].numpy()
        ).sum()
    assert exact == pytest.approx(len(people), rel=0.25)
    for model in (CrowdModel(tmp_path), PEOPLE.load()):
        assert decode_density(model.maps(image)).sum() == pytest.approx(exact, rel=0.05)
