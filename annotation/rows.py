"""What a dataset offers to training, in one form for frames, clips, trajectories and captions."""

from dataclasses import dataclass
from typing import Any, Literal

Standing = Literal["accepted", "unreviewed", "model"]


@dataclass(frozen=True, slots=True)
class Row:
    """A dataset's rows come source by source, each in order of time, or else of name."""

    id: int
    name: str
    file: str  # its name in the storage; a trajectory has none
    checksum: str  # of its content, so it is the same in any dataset
    label: Any  # JSON, in the form of its material
    split: str = ""  # train, val or test, where the dataset says so
    group: str = ""  # rows of one source share it
    camera: str = ""
    site: str = ""
    recording: str = ""  # the same for all rows of one recording, and for no other
    time: float | None = None  # seconds, on any clock that its recording or group shares
    stratum: str = ""  # its class, of which each part and fold should get its share
    standing: Standing = "accepted"  # who vouches for the label
    signature: bytes = b""  # of a still, for finding its copies
    fault: str = ""  # why it cannot be used, to follow "3 are left out: "
