"""What a run records of where it ran."""

import os
import platform
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

from training.runs.models import Run
from vision.errors import BadInput

CHECKOUT = Path(__file__).parents[2]


def choose_device(wanted: str) -> tuple[str, str]:
    """Its name for torch, and in words."""
    # Without the driver there is no need to import torch, which many kinds never do.
    if wanted != Run.Device.CPU and shutil.which("nvidia-smi"):
        import torch

        if torch.cuda.is_available():
            return "cuda", f"GPU: {torch.cuda.get_device_name()}"
    if wanted == Run.Device.CUDA:
        raise BadInput(
            f"A GPU was asked for, but {platform.node()} has none that torch can use. Choose the device"
            " auto or cpu, or train on a machine with an NVIDIA GPU and its driver."
        )
    return "cpu", f"CPU: {platform.machine()}, {os.cpu_count()} cores"


def code_version() -> str:
    release = version("crowdlens")
    if not ((CHECKOUT / ".git").exists() and shutil.which("git")):
        return release
    command = ["git", "--no-optional-locks", "-C", str(CHECKOUT)]
    commit = subprocess.run([*command, "rev-parse", "--short", "HEAD"], capture_output=True, text=True)
    changes = subprocess.run([*command, "status", "--porcelain", "-uno"], capture_output=True, text=True)
    return (
        release
        if commit.returncode
        else f"{release}+{commit.stdout.strip()}{'.edited' * bool(changes.stdout)}"
    )
