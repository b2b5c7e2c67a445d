from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Item:
    """One labelled frame, clip or trajectory of a snapshot."""

    id: int  # of its row in the dataset
    name: str
    dataset: str
    path: Path  # its image or video; a trajectory has none, and this is empty
    label: Any  # JSON, in the form of its material
    group: str = ""  # items of one source share it
    camera: str = ""
    checksum: str = ""  # of its content, so it is the same in any dataset
