"""The JSON file in which a model's folder says what it holds."""

import json
from pathlib import Path
from typing import Any

FILE = "model.json"


def write_facts(folder: Path, **facts: Any) -> None:
    (folder / FILE).write_text(json.dumps(facts, indent=1, allow_nan=False) + "\n", "utf-8")


def read_facts(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / FILE).read_bytes()))
