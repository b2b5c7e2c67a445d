"""A kind that trains in no time, and fails on request. Its model always answers the mean count."""

import json
import os
import signal
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from vision.counting.kind import PeopleKind
from vision.kinds.kind import ACTIVE, FileChoice, ModelChoice, Parameters, Preset
from vision.kinds.roles import Role

ERRORS = {
    "memory": MemoryError(),
    "cuda": RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB."),
    "allocator": RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 4 TB."),
}


class SteadyParameters(Parameters):
    steps: int = Field(4, ge=1, le=10_000)
    """How long it pretends to learn."""
    rate: float = Field(0.5, gt=0, le=1)
    """Unused."""
    careful: bool = False
    """Unused."""
    fault: Literal["none", "nan", "memory", "cuda", "allocator", "killed"] = "none"
    """What goes wrong at the third step."""
    gate: str = ""
    """The third step waits for this file."""
    start: Annotated[str, ModelChoice(Role.COUNTER)] = ""
    """A parent."""
    offset: Annotated[str, FileChoice((".json",))] = ""
    """A number to add to the count."""


class SteadyKind(PeopleKind[SteadyParameters]):
    title = "Steady"
    description = "Always gives one count."
    roles = (Role.COUNTER,)
    parameters = SteadyParameters
    presets = {"fine-tune": Preset("From the model in use.", {"start": ACTIVE, "steps": 7, "careful": True})}

    def train(self, training, parameters):
        checkpoint = training.work / "step"
        first = int(checkpoint.read_text()) if checkpoint.exists() else 0
        training.log(f"From step {first}, in process {os.getpid()} at niceness {os.nice(0)}.")
        assert not any(training.out.iterdir())
        (training.out / "model.json").write_text("half-written")
        for step in range(first + 1, parameters.steps + 1):
            training.plot(step, {"loss": 1 / step, "validation loss": 2 / step})
            if step == 3:
                _third_step(training, parameters)
            checkpoint.write_text(str(step))
            training.progress(step / parameters.steps)
        counts = [len(item.label["labels"]["people"]) for item in training.train]
        offset = json.loads(training.files["offset"].read_text()) if parameters.offset else 0
        assert all(item.path.is_file() for item in training.train)
        facts = {"count": sum(counts) / len(counts) + offset, "seed": training.seed}
        facts |= {"saw": [item.name for item in (*training.train, *training.validation)]}
        (training.out / "model.json").write_text(json.dumps(facts))


def _third_step(training, parameters):
    if parameters.gate:
        training.log("At the gate.")
        while not Path(parameters.gate).exists():
            time.sleep(0.02)
    if parameters.fault == "nan":
        training.plot(3, {"loss": float("nan")})
    elif parameters.fault == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    elif parameters.fault in ERRORS:
        raise ERRORS[parameters.fault]


class Steady:
    parts = ()

    def __init__(self, folder):
        self.facts = json.loads((folder / "model.json").read_text())

    def see(self, working_bgr, size, min_score=0):
        return seen_as(self.facts["count"], size)


def seen_as(count, size):
    import numpy as np

    from vision.counting.fusion import share_out
    from vision.counting.seeing import NO_BOXES, Seen

    density = np.full((4, 4), count / 16, np.float32)
    return Seen(density, NO_BOXES, share_out(count, density, NO_BOXES, size))


KIND = SteadyKind()


def install(set_item):
    from vision.kinds.table import TABLE

    set_item(sys.modules, "vision.sample", sys.modules[__name__])
    set_item(TABLE, "steady", ("sample", "sample:Steady"))
