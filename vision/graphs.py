"""Runs ONNX graphs, so that analysis never imports torch."""

from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray


class Graph:
    """One thread runs one call; several threads may call at once."""

    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            file.read_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, inputs))
