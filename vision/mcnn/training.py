from statistics import fmean

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from vision.arrays import Floats
from vision.counting.density import adaptive_sigmas, cells_outside, density_map
from vision.counting.examples import Example, examples_of, spread
from vision.kinds.facts import write_facts
from vision.kinds.training import Training
from vision.learning.crops import cut, log_uniform, relight
from vision.learning.exporting import export_graph
from vision.learning.trainer import Batch, Forward, Lesson, Trainer, as_input
from vision.mcnn.kind import McnnParameters
from vision.mcnn.network import STRIDE, TARGET_SCALE, Mcnn
from vision.mcnn.runtime import GRAPH_FILE, WEIGHTS_FILE

ZOOM = 1.25
SIGMA_PX = (2.0, 10.0)  # the bounds of a head's Gaussian
# After this share of the steps the batch statistics are held, since they swing with the crowd in each batch.
SETTLED_SHARE = 0.2
SQUARE_CELLS = 8
VALIDATED_FRAMES = 60


def train(training: Training, parameters: McnnParameters) -> None:
    torch.manual_seed(training.seed)
    network, side = Mcnn(), parameters.crop_px
    if parent := training.models.get("start"):
        network.load_state_dict(load_file(parent.folder / WEIGHTS_FILE))
    examples = examples_of(training.train, parameters.scale)
    sigmas = [adaptive_sigmas(one.people.heads_xy) for one in examples]
    # The loss is divided by this, so that one learning rate suits sparse and dense crowds.
    usual = fmean(TARGET_SCALE * STRIDE**2 * len(one.people) / np.prod(one.size) for one in examples)
    validation = examples_of(spread(training.validation, VALIDATED_FRAMES), parameters.scale)

    def crop(index: int) -> dict[str, Floats]:
        rng = np.random.default_rng([training.seed, index])
        chosen, zoom = int(rng.integers(len(examples))), log_uniform(rng, 1 / ZOOM, ZOOM)
        one = examples[chosen]
        pixels, scale_xy, shift_xy = cut(one.picture(), one.people, zoom, side, rng, near_someone=0.0)
        people, grid = one.people.moved(scale_xy, shift_xy), (side // STRIDE, side // STRIDE)
        blur_cells = np.clip(sigmas[chosen] * zoom, *SIGMA_PX) / STRIDE
        return {
            "pixels": relight(pixels, rng),
            "density": TARGET_SCALE * density_map(people.heads_xy, (side, side), grid, blur_cells),
            "known": cells_outside(people.ignored_xyxy, grid, STRIDE),
        }

    def losses(output: Tensor, batch: Batch) -> Batch:
        error = (output - batch["density"][:, None]) * batch["known"][:, None]
        squares = functional.avg_pool2d(error, SQUARE_CELLS)
        return {
            "density loss": error.square().mean() / (usual * (1 + 4 * usual)),
            "count loss": parameters.count_weight * squares.abs().mean() / usual,
        }

    lesson = Lesson(
        network,
        lambda step: [crop(step * parameters.batch + place) for place in range(parameters.batch)],
        losses,
        lambda forward: (
            {"validation count error": fmean(_error(forward, one) for one in validation)}
            if validation
            else {}
        ),
        parameters.steps,
        parameters.learning_rate,
        settled_from=0 if parent else SETTLED_SHARE * parameters.steps,
    )
    trained = Mcnn()
    trained.load_state_dict(Trainer(lesson, training).run())
    write_facts(training.out, scale=parameters.scale, target_scale=TARGET_SCALE)
    save_file(trained.state_dict(), training.out / WEIGHTS_FILE)
    export_graph(trained, torch.zeros(1, 3, 64, 64), training.out / GRAPH_FILE, ("pixels", "density"))


def _error(forward: Forward, example: Example) -> float:
    cells, people = forward(as_input(example.picture()))[0, 0].numpy(), example.people
    known = cells_outside(people.ignored_xyxy, (cells.shape[1], cells.shape[0]), STRIDE)
    return abs(float(cells[known].sum()) / TARGET_SCALE - int(people.counted.sum()))
