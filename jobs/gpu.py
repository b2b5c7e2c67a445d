"""Which GPU a worker's jobs can use. Only torch knows for sure, so a short-lived process asks it."""

import os
import shutil
from contextlib import suppress

from jobs.processes import Child, follow_parent


def describe_gpu() -> str:
    if not shutil.which("nvidia-smi"):
        return "No GPU: this machine has no NVIDIA driver, so jobs use the CPU."
    probe = Child("jobs.gpu")
    answer = "No GPU: torch crashed while looking for one."
    with suppress(EOFError):
        answer = probe.line.recv()
    probe.kill()
    return answer


def _ask_torch() -> str:
    import torch

    try:
        devices = [torch.cuda.get_device_properties(index) for index in range(torch.cuda.device_count() or 1)]
    except (AssertionError, RuntimeError) as error:
        return f"No GPU, so jobs use the CPU. torch says: {str(error).splitlines()[0]}"
    return (
        f"GPU: {', '.join(f'{device.name} ({device.total_memory / 2**30:.0f} GiB)' for device in devices)}."
    )


if __name__ == "__main__":
    follow_parent(on_gone=lambda: os._exit(0)).send(_ask_torch())
