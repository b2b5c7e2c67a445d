"""What perceiving keeps of one frame, and the file that a run of them is stored in."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import Boxes
from vision.counting.fusion import Counted
from vision.pipeline.picture import NO_SKETCH, Picture

FORMAT = 2
HEAT_STEP = 1 / 128  # people per cell; rounding to this lets the empty floor compress to nothing


@dataclass(frozen=True)
class Percept:
    """Positions are in pixels of the upright stored frame, and velocities in those pixels a second.

    A velocity is NaN where optical flow found none, and for boxes other than bodies.
    """

    t: float
    interval_s: float  # the usual time between this video's samples
    size: Size
    pixel_ratio: float
    boxes: Boxes
    box_velocities: Floats
    people: Counted
    people_velocities: Floats
    heat: Floats  # people per cell of a grid over the frame
    drift_xy: tuple[float, float]  # the velocity of the background, as when the camera shakes
    # Format 1 has none of these.
    picture: Picture | None = None
    sketch: Image = field(default_factory=NO_SKETCH.copy)  # empty but for the first sample of each second
    fight: tuple[float, ...] = ()  # the confidence, then where, as xyxy in shares


def _arrays(percept: Percept) -> dict[str, Floats]:
    facts = [
        percept.t,
        percept.interval_s,
        *percept.size,
        percept.pixel_ratio,
        *percept.drift_xy,
    ]
    return {
        "facts": np.array([facts], np.float64),
        "lengths": np.array(
            [[len(percept.boxes), len(percept.people.weights), *percept.heat.shape]], np.int32
        ),
        "box_xyxy": percept.boxes.xyxy,
        "box_score": percept.boxes.score,
        "box_part": percept.boxes.part,
        "box_velocity": percept.box_velocities,
        "head_xy": percept.people.heads_xy,
        "head_weight": percept.people.weights,
        "head_body": percept.people.bodies,
        "head_velocity": percept.people_velocities,
        "heat": percept.heat.ravel().astype(np.float16),
        "more_lengths": np.array([[len(percept.picture or ()), len(percept.sketch), len(percept.fight)]]),
        "picture": np.array(percept.picture or (), np.float16),
        "sketch": percept.sketch,
        "fight": np.array(percept.fight, np.float64),
    }


def pack(percepts: Sequence[Percept]) -> bytes:
    """An .npz file of plain arrays, each the percepts' own arrays end to end."""
    rows = [_arrays(percept) for percept in percepts]
    joined = {name: np.concatenate([row[name] for row in rows]) for name in (rows[0] if rows else ())}
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, format=FORMAT, **joined)
    return file.getvalue()


def unpack(data: bytes) -> list[Percept]:
    joined = dict(np.load(io.BytesIO(data), allow_pickle=False))
    if "facts" not in joined:
        return []
    boxes, heads, rows, columns = joined["lengths"].T

    def split(lengths: Floats, *names: str) -> list[tuple[Floats, ...]]:
        return list(zip(*(np.split(joined[name], np.cumsum(lengths)[:-1]) for name in names), strict=True))

    box_arrays = split(boxes, "box_xyxy", "box_score", "box_part", "box_velocity")
    head_arrays = split(heads, "head_xy", "head_weight", "head_body", "head_velocity")
    heats = split(rows * columns, "heat")
    percepts = [
        Percept(
            t=t,
            interval_s=interval_s,
            size=(int(width), int(height)),
            pixel_ratio=ratio,
            boxes=Boxes(*box_arrays[n][:3]),
            box_velocities=box_arrays[n][3],
            people=Counted(*head_arrays[n][:3]),
            people_velocities=head_arrays[n][3],
            heat=heats[n][0].reshape(rows[n], columns[n]).astype(np.float32),
            drift_xy=(drift_x, drift_y),
        )
        for n, (t, interval_s, width, height, ratio, drift_x, drift_y) in enumerate(joined["facts"].tolist())
    ]
    if joined["format"] == 1:
        return percepts
    more = map(split, joined["more_lengths"].T, ("picture", "sketch", "fight"))
    return [
        replace(
            percept,
            picture=Picture(*picture.tolist()) if len(picture) else None,
            sketch=sketch,
            fight=tuple(fight.tolist()),
        )
        for percept, (picture,), (sketch,), (fight,) in zip(percepts, *more, strict=True)
    ]
