"""The job that imports: all of a source or, if it fails or is stopped, none."""

import gc
import os
import secrets
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError

from accounts import audit
from annotation.captions.adding import add_captions, captions_lacking
from annotation.creating import clean_import, create_frames
from annotation.datasets.duplicates import flag_near_duplicates
from annotation.datasets.images import MAX_STILL_MB, StoredImage, checksum_of
from annotation.history import current_labels
from annotation.models import Dataset, Frame
from annotation.transfer import attaching
from annotation.transfer.imports import dataset_for, import_of, opened
from annotation.transfer.matching import Frames, names_for, source_size
from annotation.transfer.models import Import
from annotation.transfer.reports import Tally
from annotation.transfer.staging import discard_abandoned, folder_of, staging
from footage.files import check_room
from jobs.running import Running
from vision.errors import BadInput
from vision.formats.archive import Archive
from vision.formats.assembling import Target, assemble
from vision.formats.classes import class_key, targets_of
from vision.formats.reading import Found, read_labels
from vision.formats.sheets import Note, Sheet
from vision.frames.fitting import Fitted, fit_still
from vision.labels import MIN_BOX_PX, Labels

BATCH = 200
READING_SHARE = 0.2
Picture = tuple[Fitted, str] | str  # with the source's checksum, or why there is none


def run_import(job: Running) -> None:
    row = import_of(job)
    if row.report is None:  # An attempt may have been lost just after its commit.
        discard_abandoned()
        dataset = dataset_for(row)
        settings = (dataset.min_box_px, dataset.keep_size) if dataset else (MIN_BOX_PX, not row.fit)
        with _tuned(), opened(row) as archive:
            found = read_labels(archive, row.format, lambda share: job.progress(share * READING_SHARE))
            check_room(sum(archive.size(sheet.path) for sheet in found.sheets if sheet.path))
            with staging(job, *settings) as hidden:
                work = (_CaptionWork if found.format.of_captions else _Work)(job, row, found, dataset, hidden)
                work.take_all(archive)
                work.commit()
    row.part.unlink(missing_ok=True)
    if row.dataset:
        flag_near_duplicates(row.dataset)


@contextmanager
def _tuned() -> Iterator[None]:
    """Labels are many small objects with no cycles, so searching them for garbage is wasted time. And by
    default a decoding thread waits longer for each turn of the interpreter than its picture takes.
    """
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(1_000_000)
    sys.setswitchinterval(0.0002)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


class _Work:
    def __init__(
        self, job: Running, row: Import, found: Found, dataset: Dataset | None, hidden: Dataset
    ) -> None:
        self.job, self.row, self.found, self.dataset, self.hidden = job, row, found, dataset, hidden
        self.frames = Frames(dataset, row.name)
        self.tally = Tally(found, hidden.min_box_px)
        self.targets = targets_of(found.classes(), row.map)
        self.new: list[tuple[Frame, Labels | None]] = []
        self.known: list[tuple[Sheet, Frame, Target]] = []
        self.changes: list[attaching.Change] = []
        self.splits: dict[int, str] = {}
        self.done = 0
        held = set(map(class_key, self.targets))
        for name in row.map:
            if class_key(name) not in held:
                self.tally.notes.append(Note("noted", row.name, f"It has no class “{name}” to map."))

    def take_all(self, archive: Archive) -> None:
        pictured = [sheet for sheet in self.found.sheets if sheet.path]
        pictures = _pictures(archive, pictured, self.hidden.keep_size)
        for picture, sheet, name in zip(pictures, pictured, names_for(pictured), strict=True):
            if isinstance(picture, str):
                self.tally.notes += sheet.skipped(picture)
            else:
                self._take(sheet, name, *picture)
            self._step()
        pairs, notes = self.frames.without_images([sheet for sheet in self.found.sheets if not sheet.path])
        self.tally.notes += notes
        for sheet, frame in pairs:
            target = Target(frame.size, source_size(frame), self.hidden.min_box_px, has_image=False)
            self.known.append((sheet, frame, target))
            self._step()
        self._flush()

    def _step(self) -> None:
        self.done += 1
        self.job.progress(READING_SHARE + (0.95 - READING_SHARE) * self.done / len(self.found.sheets))
        if self.done % BATCH == 0:
            self._flush()

    def _take(self, sheet: Sheet, name: str, fitted: Fitted, checksum: str) -> None:
        target = Target(fitted.size, fitted.source_size, self.hidden.min_box_px, fitted.orientation)
        if frame := self.frames.with_image(name, checksum, fitted.content):
            self.known.append((sheet, frame, target._replace(size=frame.size)))
            return
        free = self.frames.free_name(name)
        if len(free) > len(name):
            why = f"Another picture in the dataset has its name, so it was added as {free}."
            self.tally.notes.append(sheet.note("repaired", why))
        image = f"{folder_of(self.hidden.name)}/{secrets.token_hex(12)}{fitted.suffix}"
        image = default_storage.save(image, ContentFile(fitted.content))
        stored = StoredImage(
            image, fitted.size, fitted.source_size, fitted.orientation, checksum, fitted.signature
        )
        frame = Frame(name=free, split=sheet.split, **stored.fields)
        if sheet.number is not None and sheet.number >= 0:
            frame.source_frame, frame.group = sheet.number, sheet.sequence[:255] or self.frames.source
        self._add(sheet, frame, target)

    def _add(self, sheet: Sheet, frame: Frame, target: Target) -> None:
        labels = self._labels(sheet, target)
        self.new.append((frame, labels))
        self.tally.add("added", labels, sheet.split)

    def _labels(self, sheet: Sheet, target: Target) -> Labels | None:
        labels, notes = assemble(sheet, self.targets, target)
        self.tally.notes += notes
        return labels

    def _flush(self) -> None:
        if self.new:
            frames, labels = zip(*self.new, strict=True)
            create_frames(self.hidden, frames, labels, self.row.created_by, self.row.model)
        current = current_labels(frame for _, frame, _ in self.known)
        for sheet, frame, target in self.known:
            self._attach(sheet, frame, target, current.get(frame.pk))
        self.new, self.known = [], []

    def _attach(self, sheet: Sheet, frame: Frame, target: Target, current: Labels | None) -> None:
        labels, model = self._labels(sheet, target), self.row.model
        labels = labels and clean_import(frame, labels)
        if labels and not labels["people"] and frame.people_count and not model:
            # Most tools list an image that nobody has labelled just as they do an empty one.
            why = "It has no people, but its frame has. The frame was left as it is."
            self.tally.notes.append(
                sheet.note("skipped", why, frames=1)._replace(labels=len(labels["ignored"]))
            )
            return
        self._note_split(sheet, frame)
        settled = (
            frame.revision == 0 if model else frame.state == Frame.State.ACCEPTED or _is_draft(labels, frame)
        )
        same = labels is None or (current is not None and settled and attaching.are_same(labels, current))
        if labels and not same:
            self.changes.append(attaching.change_for(frame, labels, self.hidden.min_box_px, model))
        self.tally.add("unchanged" if same else "updated", labels, frame.split or sheet.split)

    def _note_split(self, sheet: Sheet, frame: Frame) -> None:
        if sheet.split and not frame.split:
            self.splits[frame.pk] = sheet.split
        elif sheet.split and sheet.split != frame.split:
            why = f"Its frame stays in the split “{frame.split}”, though the file has it in “{sheet.split}”."
            self.tally.notes.append(sheet.note("noted", why))

    def _apply(self) -> None:
        attaching.apply(self.changes, self.row.created_by, self.row.model)

    def commit(self) -> None:
        row = self.row
        report = self.tally.report(self.targets)
        row.notes = self.tally.notes
        try:
            with self.job.commit():
                if report["added"]:
                    self.dataset = self._show()
                self._apply()
                attaching.fill_splits(self.splits)
                row.dataset, row.report, row.preview = self.dataset, report, None
                row.save(update_fields=["dataset", "report", "preview", "packed_notes"])
                if row.dataset:
                    audit.record(row.created_by, "imported labels", row.dataset, source=row.name)
        except IntegrityError:
            raise BadInput(f"“{row.dataset_name}” was changed during the import. Try again.") from None

    def _show(self) -> Dataset:
        hidden = self.hidden
        if self.dataset is None:
            hidden.name, hidden.created_by = self.row.dataset_name, self.row.created_by
            # Annotators are asked for boxes, which nobody wants on a set of captioned photos.
            hidden.hidden, hidden.paused = False, self.found.format.of_captions
            hidden.save()
            return hidden
        if not Dataset.objects.filter(pk=self.dataset.pk, min_box_px=hidden.min_box_px).exists():
            raise IntegrityError
        hidden.frames.update(dataset=self.dataset)
        hidden.delete()
        return self.dataset


class _CaptionWork(_Work):
    """Captions are added to those that a frame has, and leave its people as they are."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.for_new: list[tuple[Frame, list[str]]] = []
        self.for_known: list[tuple[Frame, list[str]]] = []

    def _add(self, sheet: Sheet, frame: Frame, target: Target) -> None:
        self.for_new.append((frame, sheet.captions))
        self._count("added", sheet, sheet.split)

    def _flush(self) -> None:
        create_frames(self.hidden, [frame for frame, _ in self.for_new])
        add_captions(self.for_new, self.row.created_by, self.row.model)
        lacking = captions_lacking(
            [(frame, sheet.captions) for sheet, frame, _ in self.known], self.row.model
        )
        for (sheet, frame, _), texts in zip(self.known, lacking, strict=True):
            self._note_split(sheet, frame)
            self.for_known.append((frame, texts))
            self._count("updated" if texts else "unchanged", sheet, frame.split or sheet.split)
        self.for_new, self.known = [], []

    def _count(self, outcome: str, sheet: Sheet, split: str) -> None:
        self.tally.notes += sheet.faults()
        self.tally.add_captions(outcome, len(sheet.captions), split)

    def _apply(self) -> None:
        add_captions(self.for_known, self.row.created_by, self.row.model)


def _is_draft(labels: Labels | None, frame: Frame) -> bool:
    """Ignored regions alone do not finish a frame."""
    return bool(labels and frame.revision and not labels["people"] and not labels["nobody"])


def _pictures(archive: Archive, sheets: Sequence[Sheet], keep_size: bool) -> Iterator[Picture]:
    """In order, a few ahead of the caller. Decoding and hashing let go of the interpreter's lock."""
    threads = min(os.cpu_count() or 1, 8)
    with ThreadPoolExecutor(threads) as pool:
        started = (pool.submit(_picture, archive, sheet.path or "", keep_size) for sheet in sheets)
        ahead: deque[Future[Picture]] = deque(islice(started, 4 * threads))
        while ahead:
            yield ahead.popleft().result()
            ahead.extend(islice(started, 1))


def _picture(archive: Archive, path: str, keep_size: bool) -> Picture:
    if archive.size(path) > MAX_STILL_MB * 1e6:
        raise BadInput(f"{path} is over the limit of {MAX_STILL_MB} MB.")
    content = archive.read(path)
    try:
        return fit_still(content, path, keep_size), checksum_of(content)
    except BadInput as error:
        if "over the limit" in str(error):
            raise
        return str(error)
