"""Trains a network on CPU or CUDA, with a checkpoint that a stopped run resumes from."""

import math
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset, default_collate

from vision.arrays import Floats, Image
from vision.kinds.training import Diverged, Training

Batch = dict[str, Tensor]
Forward = Callable[[Any], Tensor]
CHECKPOINT_EVERY_S = 30.0
MIN_WARM_UP = 30  # steps; Adam's first are all of full length, which would wreck a trained network
VALIDATIONS = 8
PLOTTED_POINTS = 200
MAX_LOADERS = 12


@dataclass(frozen=True)
class Lesson:
    """A batch depends on its step alone, so that a resumed run sees what it would have seen."""

    network: nn.Module
    batch_at: Callable[[int], list[dict[str, Floats]]]
    losses: Callable[[Tensor, Batch], dict[str, Tensor]]
    validate: Callable[[Forward], dict[str, float]]  # the first figure, if any, picks the checkpoint
    steps: int
    learning_rate: float
    held: Sequence[nn.Module] = ()  # parts whose batch statistics stay as they are
    settled_from: float = math.inf  # the step from which that goes for the whole network
    compiled: bool = False
    feed: Callable[[Batch], Any] = lambda batch: as_input(batch["pixels"])  # what the network is called with


def as_input(bgr: Image | Tensor) -> Tensor:
    """One picture or a stack of them, as a network takes it."""
    pixels = torch.as_tensor(bgr)
    return pixels.reshape(-1, *pixels.shape[-3:]).permute(0, 3, 1, 2).float()


def collate(examples: list[dict[str, Floats]]) -> Batch:
    batch: Batch = default_collate(examples)
    return batch


class _Batches(Dataset[Batch]):
    def __init__(self, lesson: Lesson) -> None:
        self.batch_at = lesson.batch_at

    def __getitem__(self, step: int) -> Batch:
        return collate(self.batch_at(step))


class _FloatConv2d(nn.Conv2d):
    """On a CPU, the backward pass of a depthwise convolution is five times as slow in bf16 as in float32."""

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(x.float()).to(x.dtype)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(has for name, has in torch.cpu.get_capabilities().items() if name.endswith("_bf16"))


class Trainer:
    def __init__(self, lesson: Lesson, training: Training) -> None:
        self.lesson, self.training, self.step = lesson, training, 0
        self.checkpoint, self.device = training.work / "checkpoint.safetensors", torch.device(training.device)
        self.bfloat16 = _has_bfloat16(self.device)
        self.network = lesson.network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        for module in self.network.modules():
            if self.device.type == "cpu" and type(module) is nn.Conv2d and module.groups > 1:
                module.__class__ = _FloatConv2d
        decay = 1 - 1 / max(lesson.steps / 40, 1)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(decay), use_buffers=True)
        self.best: Batch = {}
        self.best_step, self.best_error = 0, math.inf
        trained = [weights for weights in self.network.parameters() if weights.requires_grad]
        self.optimizer = torch.optim.AdamW(
            [
                {"params": [weights for weights in trained if weights.ndim > 1], "weight_decay": 0.03},
                {"params": [weights for weights in trained if weights.ndim <= 1], "weight_decay": 0.0},
            ],
            fused=True,
        )
        if self.checkpoint.exists():
            self._restore()
            training.log(f"Resumed from the checkpoint of step {self.step:,}.")

    def run(self, share: float = 0.97) -> Batch:
        """Gives the running average of the weights that validated best. `share` is its part of the run."""
        lesson, on_gpu = self.lesson, self.device.type == "cuda"
        batches = DataLoader(
            _Batches(lesson),
            batch_size=None,
            sampler=range(self.step, lesson.steps),
            num_workers=min(os.cpu_count() or 1, MAX_LOADERS) if on_gpu else 0,
            pin_memory=on_gpu,
        )
        self.network.train()
        for part in lesson.held:
            part.eval()
        forward = torch.compile(self.network) if lesson.compiled else self.network
        validated = set(np.linspace(0, lesson.steps, VALIDATIONS + 1).astype(int).tolist())
        if not self.step and (figures := self._validate()):  # so that fine-tuning never ends worse
            self.training.plot(0, figures)
        totals: Counter[str] = Counter()
        summed, saved_s = 0, monotonic()
        for batch in batches:
            if self.step >= lesson.settled_from:
                self.network.eval()
            torch.manual_seed(self.training.seed + self.step)
            totals.update(self._learn(forward, batch))
            self.step, summed = self.step + 1, summed + 1
            if self.step in validated or summed >= lesson.steps / PLOTTED_POINTS:
                means = {name: total / summed for name, total in totals.items()}
                self.training.plot(self.step, means | (self._validate() if self.step in validated else {}))
                totals, summed = Counter(), 0
            if self.step == lesson.steps or monotonic() - saved_s >= CHECKPOINT_EVERY_S:
                self._save()
                saved_s = monotonic()
            self.training.progress(share * self.step / lesson.steps)
        if self.best:
            self.training.log(f"Kept the weights of step {self.best_step:,}, which validated best.")
        return self.best or self._averaged()

    def _averaged(self) -> Batch:
        return {name: one.to("cpu", copy=True) for name, one in self.average.module.state_dict().items()}

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def _learn(self, forward: Forward, batch: Batch) -> dict[str, float]:
        steps, batch = self.lesson.steps, {name: one.to(self.device) for name, one in batch.items()}
        warm_up = min((self.step + 1) / max(0.02 * steps, MIN_WARM_UP), 1)
        for group in self.optimizer.param_groups:
            group["lr"] = (
                self.lesson.learning_rate * warm_up * (1 + math.cos(math.pi * self.step / steps)) / 2
            )
        with self._autocast():
            output = forward(self.lesson.feed(batch))
        parts = self.lesson.losses(output.float(), batch)
        total = torch.stack(list(parts.values())).sum()
        if not total.isfinite():
            raise Diverged(f"Training diverged at step {self.step + 1}. Try a lower learning rate.")
        self.optimizer.zero_grad()
        total.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5.0, foreach=True)
        self.optimizer.step()
        self.average.update_parameters(self.network)
        return {name: value.item() for name, value in ({"loss": total} | parts).items()}

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        def forward(fed: Any) -> Tensor:
            with self._autocast():
                output: Tensor = self.average.module.eval()(fed.to(self.device))
            return output.float().cpu()

        figures = self.lesson.validate(forward)
        if not all(map(math.isfinite, figures.values())):
            raise Diverged(f"Training diverged at step {self.step}. Try a lower learning rate.")
        if figures and (error := next(iter(figures.values()))) < self.best_error:
            self.best, self.best_step, self.best_error = self._averaged(), self.step, error
        return figures

    def _save(self) -> None:
        tensors = {"facts": torch.tensor([self.step, self.best_step, self.best_error], dtype=torch.float64)}
        groups = {"network": self.network.state_dict(), "average": self.average.state_dict()}
        groups["best"] = self.best
        groups |= {f"optimizer{n}": state for n, state in self.optimizer.state_dict()["state"].items()}
        for group, state in groups.items():
            tensors |= {f"{group}/{name}": tensor.contiguous() for name, tensor in state.items()}
        partial = self.checkpoint.with_suffix(".partial")
        save_file(tensors, partial)
        partial.replace(self.checkpoint)

    def _restore(self) -> None:
        tensors = load_file(self.checkpoint)
        step, best_step, self.best_error = tensors.pop("facts").tolist()
        self.step, self.best_step = int(step), int(best_step)
        groups: dict[str, Batch] = {}
        for key, tensor in tensors.items():
            group, name = key.split("/")
            if tensor.ndim == 4:  # the fused optimiser needs its state laid out like the weights
                tensor = tensor.clone(memory_format=torch.channels_last)
            groups.setdefault(group, {})[name] = tensor
        self.network.load_state_dict(groups.pop("network"))
        self.average.load_state_dict(groups.pop("average"))
        self.best = groups.pop("best", {})
        moments = {int(group.removeprefix("optimizer")): state for group, state in groups.items()}
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": moments})
