"""The file that the player draws a chunk from: gzipped JSON, with boxes in thousandths of the frame."""

import base64
import gzip
import json
from typing import Any

import numpy as np

from vision.arrays import Floats, Size
from vision.pipeline.interpret import Reading

FORMAT = 1
MIN_SCORE = 0.4


def overlay_sample(reading: Reading, size: Size, totals: dict[int, list[int]]) -> dict[str, Any]:
    boxes = reading.boxes[reading.boxes.score >= MIN_SCORE]
    tracks = np.array([[track.id, *track.xyxy] for track in reading.tracks]).reshape(-1, 5)
    return {
        "t": round(reading.t, 4),
        "after_gap": reading.after_gap,
        "count": round(reading.count, 1),
        "zones": {zone: round(count, 1) for zone, count in reading.zone_counts.items()},
        "totals": {line: list(counts) for line, counts in totals.items()},
        "boxes": _labelled(boxes.part, boxes.xyxy, size),
        "tracks": _labelled(tracks[:, 0], tracks[:, 1:], size),
        "heat": _heat(reading.heat),
    }


def overlay_file(samples: list[dict[str, Any]]) -> bytes:
    text = json.dumps({"format": FORMAT, "samples": samples}, separators=(",", ":"))
    return gzip.compress(text.encode(), compresslevel=3, mtime=0)


def _labelled(labels: np.ndarray, xyxy: Floats, size: Size) -> list[list[int]]:
    return np.column_stack([labels, xyxy * 1000 / (size * 2)]).round().astype(int).tolist()


def _heat(heat: Floats) -> dict[str, Any]:
    peak = max(float(heat.max()), 0.001)
    cells = (heat * (255 / peak)).round().astype(np.uint8)
    height, width = heat.shape
    return {
        "width": width,
        "height": height,
        "peak": round(peak, 3),
        "cells": base64.b64encode(cells.tobytes()).decode(),
    }
