import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from vision.kinds.table import loader_of

SUFFIXES = (".json", ".onnx", ".safetensors")


@dataclass(frozen=True)
class Stored:
    """A trained model's files: safetensors, ONNX and JSON in one folder, which never changes."""

    name: str
    kind: str
    folder: Path

    @cached_property
    def version(self) -> str:
        digest = hashlib.sha256()
        for file in sorted(path for path in self.folder.rglob("*") if path.suffix in SUFFIXES):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:12]

    def load(self) -> Any:
        """The model as its roles use it. It needs no torch, and several threads may use it at once."""
        return _load(self.kind, self.folder)


@lru_cache(maxsize=8)
def _load(kind: str, folder: Path) -> Any:
    return loader_of(kind)(folder)
