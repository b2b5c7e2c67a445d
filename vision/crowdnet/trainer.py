"""Trains CrowdNet on CPU or CUDA, with a checkpoint that a stopped run resumes from."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from pydantic import BaseModel, Field
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from vision.counting.seeing import SIZE_STEP
from vision.crowdnet.crops import Crops, Source
from vision.crowdnet.losses import losses
from vision.crowdnet.network import CrowdNet


class Settings(BaseModel, frozen=True, extra="forbid"):
    steps: int = Field(default=4000, ge=1)
    batch: int = Field(default=10, ge=2)
    crop_px: int = Field(default=288, ge=64, multiple_of=SIZE_STEP)
    learning_rate: float = Field(default=1e-3, gt=0)
    seed: int = Field(default=0, ge=0)
    checkpoint_every: int = Field(default=250, ge=1)
    loader_workers: int = Field(default=0, ge=0)
    bfloat16: bool = True
    compiled: bool = False  # faster, but it needs a C++ compiler and a few minutes to start


class Diverged(ArithmeticError):
    pass


class _FloatConv2d(nn.Conv2d):
    """On a CPU, the backward pass of a depthwise convolution is five times as slow in bf16 as in float32."""

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(x.float()).to(x.dtype)


class Trainer:
    def __init__(self, network: CrowdNet, settings: Settings, checkpoint: Path) -> None:
        self.settings, self.checkpoint, self.step = settings, checkpoint, 0
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        # The stem works at the highest resolution, so it costs the most to train, and edges are edges.
        self.network.stem.requires_grad_(False)
        for module in self.network.modules():
            if self.device.type == "cpu" and isinstance(module, nn.Conv2d) and module.groups > 1:
                module.__class__ = _FloatConv2d
        decay = 1 - 1 / max(settings.steps / 40, 1)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(decay), use_buffers=True)
        trained = [weights for weights in self.network.parameters() if weights.requires_grad]
        self.optimizer = torch.optim.AdamW(
            [
                {"params": [weights for weights in trained if weights.ndim > 1], "weight_decay": 0.03},
                {"params": [weights for weights in trained if weights.ndim <= 1], "weight_decay": 0.0},
            ],
            fused=True,
        )
        if checkpoint.exists():
            self._restore()

    def run(
        self,
        sources: Sequence[Source],
        on_step: Callable[[int, dict[str, float]], None],
        until: int | None = None,
    ) -> CrowdNet:
        """Trains to the last step, or to an earlier one, and returns the running average of the weights."""
        settings = self.settings
        until = until or settings.steps
        batches = DataLoader(
            Crops(sources, settings.crop_px, settings.seed),
            batch_size=settings.batch,
            sampler=range(self.step * settings.batch, until * settings.batch),
            num_workers=settings.loader_workers,
        )
        self.network.train().stem.eval()
        forward = torch.compile(self.network) if settings.compiled else self.network
        for batch in batches:
            values = self._learn(forward, {name: tensor.to(self.device) for name, tensor in batch.items()})
            self.step += 1
            if self.step % settings.checkpoint_every == 0 or self.step == until:
                self._save()
            on_step(self.step, values)
        return self.result()

    def result(self) -> CrowdNet:
        network = CrowdNet()
        network.load_state_dict(self.average.module.state_dict())
        return network.eval()

    def _learn(self, forward: Callable[[Tensor], Tensor], batch: dict[str, Tensor]) -> dict[str, float]:
        progress = self.step / self.settings.steps
        warm_up = min((self.step + 1) / (0.02 * self.settings.steps), 1)
        for group in self.optimizer.param_groups:
            group["lr"] = self.settings.learning_rate * warm_up * (1 + math.cos(math.pi * progress)) / 2
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.settings.bfloat16):
            output = forward(batch["pixels"].permute(0, 3, 1, 2).float())
        parts = losses(output, batch)
        total = torch.stack(list(parts.values())).sum()
        if not total.isfinite():
            raise Diverged(f"Training diverged at step {self.step + 1}. Try a lower learning rate.")
        self.optimizer.zero_grad()
        total.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5.0, foreach=True)
        self.optimizer.step()
        self.average.update_parameters(self.network)
        return {name: value.item() for name, value in parts.items()}

    def _save(self) -> None:
        tensors = {"step": torch.tensor(self.step)}
        groups = {"network": self.network.state_dict(), "average": self.average.state_dict()}
        groups |= {f"optimizer{n}": state for n, state in self.optimizer.state_dict()["state"].items()}
        for group, state in groups.items():
            tensors |= {f"{group}/{name}": tensor.contiguous() for name, tensor in state.items()}
        partial = self.checkpoint.with_suffix(".partial")
        save_file(tensors, partial)
        partial.replace(self.checkpoint)

    def _restore(self) -> None:
        tensors = load_file(self.checkpoint)
        self.step = int(tensors.pop("step"))
        groups: dict[str, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            group, name = key.split("/")
            if tensor.ndim == 4:  # the fused optimiser needs its state laid out like the weights
                tensor = tensor.clone(memory_format=torch.channels_last)
            groups.setdefault(group, {})[name] = tensor
        self.network.load_state_dict(groups.pop("network"))
        self.average.load_state_dict(groups.pop("average"))
        moments = {int(group.removeprefix("optimizer")): state for group, state in groups.items()}
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": moments})
