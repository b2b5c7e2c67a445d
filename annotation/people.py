"""A dataset's frames as rows to train counters and detectors on."""

from collections.abc import Iterator
from typing import Any

from annotation.models import Dataset, Frame
from annotation.rows import Row, Standing
from annotation.usable import labelled_frames
from vision.counting.items import frame_label
from vision.images import MIN_SIDE_PX

STANDINGS: dict[str, Standing] = {Frame.State.ACCEPTED: "accepted", Frame.State.SUBMITTED: "unreviewed"}


def rows(dataset: Dataset) -> Iterator[Row]:
    for frame, labels in labelled_frames(dataset, with_model=True):
        label = frame_label(labels, frame.size, dataset.min_box_px)
        yield row_of(frame, label, STANDINGS.get(frame.state, "model"))


def row_of(frame: Frame, label: Any, standing: Standing = "accepted") -> Row:
    """Takes a frame that was read with its dataset, camera and site."""
    taken_s = frame.taken_at.timestamp() if frame.taken_at else None
    return Row(
        id=frame.pk,
        name=frame.name,
        file=str(frame.image.name),
        checksum=frame.checksum,
        label=label,
        split=Frame.Split.TEST.value if frame.dataset.held_out else frame.split,
        group=frame.group,
        camera=frame.camera.name if frame.camera else "",
        site=frame.camera.site.name if frame.camera else "",
        recording=str(frame.recording_id or ""),
        time=next((at for at in (frame.source_s, frame.source_frame, taken_s) if at is not None), None),
        standing=standing,
        signature=bytes(frame.signature),
        fault=f"a side is under {MIN_SIDE_PX} pixels" if min(frame.size) < MIN_SIDE_PX else "",
    )
