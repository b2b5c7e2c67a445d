import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.core.files.storage import default_storage

from annotation.rows import Row
from vision.kinds.items import Item

Moment = tuple[str, float]


@dataclass(eq=False, slots=True)
class Member:
    """A row on its way into a snapshot."""

    row: Row
    dataset: str
    part: str = ""
    fold: int | None = None

    @property
    def footage(self) -> str:
        """The video or series that it is known to come from, in any dataset."""
        return self.row.group or (self.row.recording and f"recording {self.row.recording}")

    @property
    def source(self) -> str:
        """Stills of unknown origin count as one series for each folder, since they may be neighbours."""
        return self.footage or f"{self.dataset}/{self.row.camera}/{PurePosixPath(self.row.name).parent}"

    @property
    def checksum(self) -> str:
        return self.row.checksum or hashlib.sha256(f"{self.row.id} {self.row.file}".encode()).hexdigest()

    @property
    def moment(self) -> Moment | None:
        """The same for one frame of a recording, at whatever size it was cut."""
        row = self.row
        return (row.recording, row.time) if row.recording and row.file and row.time is not None else None

    def item(self) -> Item:
        row = self.row
        path = Path(default_storage.path(row.file) if row.file else "")
        return Item(row.id, row.name, self.dataset, path, row.label, self.source, row.camera, self.checksum)
