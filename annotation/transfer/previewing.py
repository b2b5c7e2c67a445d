"""The job that says what an import would do, and stores nothing."""

import base64
import io
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PIL import Image

from annotation.transfer.imports import dataset_for, import_of, opened
from annotation.transfer.matching import Frames, names_for
from annotation.transfer.reports import described, reasons
from footage.names import name_key
from jobs.running import Running
from vision.errors import BadInput
from vision.formats.archive import Archive
from vision.formats.assembling import Target, outlines
from vision.formats.classes import targets_of
from vision.formats.reading import read_labels
from vision.formats.sheets import Sheet
from vision.frames.fitting import fit_still

SAMPLES = 4
SAMPLE_SIZE = (480, 480)
MAX_SAMPLE_SHAPES = 600
MAX_SAMPLE_CAPTIONS = 2


def run_preview(job: Running) -> None:
    row = import_of(job)
    if row.report:
        return
    with opened(row) as archive:
        found = read_labels(archive, row.format, job.progress)
        pictured = [sheet for sheet in found.sheets if sheet.path]
        samples = [] if row.path else _samples(archive, pictured)
    frames = Frames(dataset_for(row), row.name)
    pairs, missing = frames.without_images([sheet for sheet in found.sheets if not sheet.path])
    usable = [*pictured, *(sheet for sheet, _ in pairs)]
    notes = found.notes + missing + [note for sheet in usable for note in sheet.faults()]
    row.notes = notes
    row.preview = {
        **described(found, targets_of(found.classes(), row.map)),
        "with_image": len(pictured),
        "known": sum(name_key(name) in frames.keys for name in names_for(pictured)),
        "attached": len(pairs),
        "replaced": 0 if found.format.of_captions else sum(frame.revision > 0 for _, frame in pairs),
        "missing": sum(note.frames for note in missing),
        "splits": {
            split: sum(sheet.split == split for sheet in found.sheets) for split in ("train", "val", "test")
        },
        "reasons": reasons(notes),
        "samples": samples,
    }
    with job.commit():
        row.save(update_fields=["preview", "packed_notes"])


def _samples(archive: Archive, sheets: list[Sheet]) -> list[dict[str, Any]]:
    """A few pictures from across the source, in which a wrong class or convention shows at a glance."""
    labelled = [sheet for sheet in sheets if sheet.shapes]
    samples = []
    for sheet in labelled[:: max(len(labelled) // SAMPLES, 1)][:SAMPLES]:
        with suppress(BadInput):  # The import reports it.
            fitted = fit_still(archive.read(sheet.path or ""), sheet.image, keep_size=False)
            picture = Image.open(io.BytesIO(fitted.content))
            picture.thumbnail(SAMPLE_SIZE)
            picture.save(small := io.BytesIO(), "JPEG", quality=75)
            target = Target(picture.size, fitted.source_size, 0, fitted.orientation)
            shapes = outlines(replace(sheet, shapes=[shape for shape in sheet.shapes if shape.xy]), target)
            samples.append(
                {
                    "name": sheet.image,
                    "size": picture.size,
                    "image": "data:image/jpeg;base64," + base64.b64encode(small.getvalue()).decode(),
                    "shapes": [{"name": name, "xy": xy} for name, xy in shapes[:MAX_SAMPLE_SHAPES]],
                    "captions": sheet.captions[:MAX_SAMPLE_CAPTIONS],
                }
            )
    return samples
