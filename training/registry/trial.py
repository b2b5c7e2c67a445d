"""`python -m training.registry.trial KIND FOLDER` checks a model's files, and runs it once on made-up input.

If that fails, it prints why and exits with 1. It needs no Django.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
from google.protobuf.message import DecodeError, Message
from safetensors import SafetensorError, safe_open

from vision.errors import BadInput
from vision.kinds.roles import Material
from vision.kinds.stored import Stored
from vision.kinds.table import kind_named

DOMAINS = {"", "ai.onnx", "ai.onnx.ml", "com.microsoft"}
LOADS_CODE = {"EPContext"}
PICTURE = np.random.default_rng(0).integers(0, 256, (288, 352, 3), np.uint8)


def check_graph(file: Path) -> None:
    """A tensor may name a file to be read in its place, and may be in any branch or function."""
    try:
        graph = onnx.ModelProto.FromString(file.read_bytes())
    except DecodeError:
        raise BadInput(f"{file.name} is not an ONNX graph") from None
    for part in _parts(graph):
        if isinstance(part, onnx.TensorProto) and (part.external_data or part.data_location != part.DEFAULT):
            raise BadInput(f"{file.name} refers to data outside itself")
        if isinstance(part, onnx.NodeProto) and (part.domain not in DOMAINS or part.op_type in LOADS_CODE):
            raise BadInput(f"{file.name} uses an operator that is not allowed ({part.op_type})")


def _parts(message: Message) -> Iterator[Message]:
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for inner in [value] if isinstance(value, Message) else value:
                yield from _parts(inner)


def check_tensors(file: Path) -> None:
    try:
        safe_open(file, "numpy")
    except SafetensorError:
        raise BadInput(f"{file.name} is not a safetensors file") from None


def _count(model: Any) -> float:
    from vision.counting.seeing import see_still

    return see_still(model, PICTURE).people.count


def _caption(model: Any) -> float:
    from vision.captioning.scene import Scene

    [written] = model.write([model.encode(PICTURE)], [Scene()])
    return float(np.sum(written.chances))


def _class(model: Any) -> float:
    from vision.trajectories.trajectory import Trajectory

    walk = {"points": [[0, 0.1, 0.5, 0.2], [4, 0.9, 0.5, 0.2]], "aspect": 1.33}
    return float(model.chance_in(Trajectory.from_label(walk)))


def _watch(model: Any) -> float:
    """A still view would be given to no classifier, so a square in it goes to and fro."""
    with ThreadPoolExecutor(1) as pool:
        watch, sightings = model.watch(pool), []
        for sample in range(10):
            grey, x = cv2.blur(PICTURE[..., 0], (5, 5)), 130 + 12 * (sample % 3)
            grey[100:190, x : x + 70] = cv2.resize(PICTURE[:9, :7, 1], (70, 90))
            sightings.append(watch.see(sample / 5, grey))
        return float(sum(sighting.result().confidence for sighting in sightings))


TRIALS: dict[Material, Callable[[Any], float]] = {
    Material.PEOPLE: _count,
    Material.CAPTIONS: _caption,
    Material.TRAJECTORIES: _class,
    Material.CLIPS: _watch,
}


def try_model(kind: str, folder: Path) -> None:
    for file in folder.rglob("*.onnx"):
        check_graph(file)
    for file in folder.rglob("*.safetensors"):
        check_tensors(file)
    try:
        answer = TRIALS[kind_named(kind).material](Stored("", kind, folder).load())
    except BadInput:
        raise
    except Exception as error:  # Foreign files can make a loader fail in any way.
        cause = str(error).replace(f"{folder}/", "")
        raise BadInput(
            f"it does not run as a model of the kind {kind} ({type(error).__name__}: {cause})"
        ) from error
    if not np.isfinite(answer):
        raise BadInput("its answer is not a number")


if __name__ == "__main__":
    try:
        try_model(sys.argv[1], Path(sys.argv[2]))
    except BadInput as fault:
        print(fault)
        sys.exit(1)
