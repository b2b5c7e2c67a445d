"""The job that makes frames of an upload's stills. A faulty CSV stops it before it has added any."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from django.db.models import F

from annotation.creating import create_frames, place_of
from annotation.datasets import uploads, work
from annotation.datasets.details import Cameras, Details, NameTimes, from_rows, split_of
from annotation.datasets.duplicates import flag_near_duplicates
from annotation.datasets.images import (
    MAX_STILL_MB,
    StoredImage,
    checksum_of,
    discard_images,
    folder_of,
    store_still,
)
from annotation.datasets.models import StillRemark, StillUpload
from annotation.datasets.table import Paths, Row, is_table, read_table
from annotation.models import Frame
from footage.files import check_room
from footage.names import name_key, tidy
from jobs.running import Running
from vision.errors import BadInput
from vision.formats.archive import OTHER_ARCHIVES, Archive, Member, is_image, open_archive
from vision.frames.fitting import exif_time
from vision.images import MIN_SIDE_PX

BATCH = 100
MAX_NAME_LENGTH = 240  # which leaves room for a number, if the name is taken
MAX_TABLE_MB = 50


class Source(NamedTuple):
    """`path` is `name` with the name of its zip in front, as if that were a folder."""

    archive: Archive
    name: str
    path: str


class Read(NamedTuple):
    checksum: str = ""
    stored: StoredImage | None = None
    exif_time: datetime | None = None
    problem: str = ""


def add_stills(job: Running) -> None:
    work.dataset_of(job)
    upload = StillUpload.objects.select_related("dataset", "created_by").get(pk=job.args["upload"])
    if upload.job_id != job.id:
        raise BadInput("This upload has since been started again, as another job.")
    with ExitStack() as stack:
        Intake(job, upload, stack).run()
    flagged = flag_near_duplicates(upload.dataset)
    with job.commit():
        StillUpload.objects.filter(pk=upload.pk).update(near_duplicates=F("near_duplicates") + flagged)
        uploads.discard_files(upload)


class Intake:
    def __init__(self, job: Running, upload: StillUpload, stack: ExitStack) -> None:
        self.job, self.upload, self.dataset = job, upload, upload.dataset
        self.remarks: list[StillRemark] = []
        self.stills: list[Source] = []
        self.rows: list[Row] = []
        self.cameras = Cameras(upload)
        for source in self._sources(stack):
            if is_image(source.name):
                self.stills.append(source)
            elif is_table(source.name):
                self._read_table(source)
            else:
                self._remark(source.path, "It is not an image or a CSV.", skipped=True)
        if not self.stills and not self.rows:
            cause = f"{self.remarks[0].file}: {self.remarks[0].text}" if self.remarks else "Add some."
            raise BadInput(f"The upload holds no images. {cause}")
        self.held = set(self.dataset.frames.values_list("checksum", flat=True))
        self.times = NameTimes((still.path for still in self.stills), self.cameras)

    def run(self) -> None:
        self._plan()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for start in range(self.job.checkpoint, len(self.stills), BATCH):
                batch = self.stills[start : start + BATCH]
                check_room(0)
                self._add(batch, list(pool.map(self._read, batch)), start + len(batch))
                self.job.progress(self.job.checkpoint / len(self.stills))

    def _sources(self, stack: ExitStack) -> Iterator[Source]:
        loose, packed = [], []
        for name, path in sorted(uploads.files_of(self.upload).items()):
            if not path.exists() or path.with_suffix(".part").exists():
                self._remark(name, "It did not arrive in full.", skipped=True)
            elif name.lower().endswith((".zip", ".tar", *OTHER_ARCHIVES)):
                packed.append((name, path))
            else:
                loose.append(Member(name, path.stat().st_size, path.read_bytes))
        archive = Archive("The upload", loose)
        yield from (Source(archive, name, name) for name in archive.names)
        for title, path in packed:
            try:
                archive = stack.enter_context(open_archive(path, title))
            except BadInput as problem:
                self._remark(title, str(problem), skipped=True)
            else:
                yield from (Source(archive, name, f"{title[:-4]}/{name}") for name in archive.names)

    def _read_table(self, source: Source) -> None:
        if source.archive.size(source.name) > MAX_TABLE_MB * 1e6:
            raise BadInput(f"{source.path} is over the limit of {MAX_TABLE_MB} MB for a CSV.")
        rows, unused = read_table(source.path, source.archive.text(source.name))
        self.rows += rows
        if not rows:
            self._remark(source.path, "It has no rows under its header.", skipped=True)
        if unused:
            self._remark(source.path, f"These columns are not used: {', '.join(unused)}.")

    def _plan(self) -> None:
        """Works out each still's camera, and what the CSVs say. Only a first attempt writes the remarks."""
        every = dict.fromkeys(still.path for still in self.stills)
        paths = Paths(every if self.rows else [], {still.name: still.path for still in self.stills})
        matched = [(row, paths.of(row)) for row in self.rows]
        about_stills = [(row, path) for row, path in matched if path]
        about_frames = self._earlier_frames([row for row, path in matched if not path])
        rows = [row for row, _ in about_stills] + [row for row, _ in about_frames]
        subjects = [path for _, path in about_stills] + [frame.pk for _, frame in about_frames]
        is_first = self.job.checkpoint is None
        # Cameras are made on the way, and a faulty row takes them back.
        with self.job.commit(self.job.checkpoint or 0):
            self.cameras.learn(rows)
            named = {path for row, path in about_stills if row.camera}
            self.camera_of = {path: self.cameras.of(path) for path in every if path not in named}
            otherwise = [self.camera_of.get(path) for _, path in about_stills]
            otherwise += [frame.camera for _, frame in about_frames]
            self.stated = _agreed(rows, subjects, from_rows(zip(rows, otherwise, strict=True), self.cameras))
            if is_first:
                for camera in self.cameras.made:
                    self._remark("", f"Added the camera “{camera}” to {camera.site}.")
                frames = {frame.pk: frame for _, frame in about_frames}
                self._count(updated=sum(self._update(frame, self.stated[pk]) for pk, frame in frames.items()))
            self.remarks = []

    def _earlier_frames(self, rows: list[Row]) -> list[tuple[Row, Frame]]:
        """A CSV may come after its stills."""
        stills = self.dataset.frames.filter(recording=None)
        ids = dict(stills.values_list("name", "pk")) if rows else {}
        names = Paths(ids)
        found = [(row, ids.get(names.of(row) or "")) for row in rows]
        frames = (
            stills.select_related("camera__site").defer("signature").in_bulk({pk for _, pk in found if pk})
        )
        for row in (row for row, pk in found if pk not in frames):
            about = (
                f"“{row.file}” is neither in the upload nor a still of the dataset"
                if row.file
                else "No file is named"
            )
            self._remark(row.table, f"Row {row.number}: {about}.")
        return [(row, frames[pk]) for row, pk in found if pk in frames]

    def _read(self, still: Source) -> Read:
        try:
            if still.archive.size(still.name) > MAX_STILL_MB * 1e6:
                raise BadInput(f"It is over the limit of {MAX_STILL_MB} MB.")
            content = still.archive.read(still.name)
            if (checksum := checksum_of(content)) in self.held:
                return Read(checksum)
            stored = store_still(content, self.dataset.keep_size, "It", folder_of(self.dataset.pk))
        except BadInput as problem:
            return Read(problem=str(problem))
        if min(stored.size) < MIN_SIDE_PX:
            discard_images([stored.image])
            return Read(problem=f"Its frame would have a side under the limit of {MIN_SIDE_PX} pixels.")
        return Read(checksum, stored, exif_time(content))

    def _add(self, stills: list[Source], reads: list[Read], done: int) -> None:
        with work.adding(self.job, [read.stored.image for read in reads if read.stored], done) as used:
            same = self.dataset.frames.filter(checksum__in=[read.checksum for read in reads if read.checksum])
            by_checksum = {frame.checksum: frame for frame in same.defer("signature")}
            keys = [name_key(_name_of(still)) for still in stills]
            taken = set(self.dataset.frames.filter(key__in=keys).values_list("key", flat=True))
            frames, updated = [], 0
            for still, read in zip(stills, reads, strict=True):
                if original := by_checksum.get(read.checksum):
                    self._remark(still.path, f"It is an exact copy of {original.name}.", skipped=True)
                    if (
                        original.pk
                        and original.key == name_key(_name_of(still))
                        and still.path in self.stated
                    ):
                        updated += self._update(original, self.stated[still.path])
                elif read.stored:
                    frames.append(self._frame(still, read.stored, read.exif_time, taken))
                    by_checksum[read.checksum] = frames[-1]
                else:
                    self._remark(
                        still.path, read.problem or "Its copy was deleted meanwhile. Send it again.", True
                    )
            used.update(str(frame.image) for frame in create_frames(self.dataset, frames))
            self._count(
                added=len(frames),
                updated=updated,
                with_camera=sum(frame.camera is not None for frame in frames),
                with_time=sum(frame.taken_at is not None for frame in frames),
            )
        self.held.update(by_checksum)

    def _frame(self, still: Source, stored: StoredImage, exif: datetime | None, taken: set[str]) -> Frame:
        details = self.stated.get(still.path) or Details(self.camera_of.get(still.path))
        self.times.fill_in(details, still.path, exif)
        if details.remark:
            self._remark(still.path, details.remark)
        name = wanted = _name_of(still)
        if name_key(wanted) in taken:
            # The checksum makes a free name at once, however many files have shared this one.
            suffix = PurePosixPath(wanted).suffix
            name = f"{wanted.removesuffix(suffix)}_{stored.checksum[:8]}{suffix}"
            self._remark(still.path, f"Added as {name}, since another picture has its name.")
        taken.add(name_key(name))
        folder = still.path.rpartition("/")[0]
        group = "/".join(filter(None, [details.camera.name if details.camera else "", folder]))[-255:]
        split = details.split or split_of(still.path)
        return Frame(
            name=name,
            camera=details.camera,
            taken_at=details.taken_at,
            split=split,
            group=group,
            **stored.fields,
        )

    def _update(self, frame: Frame, details: Details) -> bool:
        """Whether it changed. A frame of a recording keeps the recording's camera and time."""
        if details.remark:
            self._remark(frame.name, details.remark)
        given = {
            "camera_id": details.camera and details.camera.pk,
            "taken_at": details.taken_at,
            "split": details.split,
        }
        changes = {field: value for field, value in given.items() if value and value != getattr(frame, field)}
        if frame.recording_id or not changes:
            return False
        vars(frame).update(changes)
        return bool(Frame.objects.filter(pk=frame.pk).update(place=place_of(frame), **changes))

    def _remark(self, file: str, text: str, skipped: bool = False) -> None:
        self.remarks.append(StillRemark(upload=self.upload, file=file, text=text, skipped=skipped))

    def _count(self, **counts: int) -> None:
        """Stores the remarks so far, and adds to the upload's counts."""
        counts["skipped"] = sum(remark.skipped for remark in self.remarks)
        StillUpload.objects.filter(pk=self.upload.pk).update(
            **{name: F(name) + n for name, n in counts.items()}
        )
        StillRemark.objects.bulk_create(self.remarks, 500)
        self.remarks = []


def _name_of(still: Source) -> str:
    return tidy(tidy(still.name)[-MAX_NAME_LENGTH:])


def _agreed(rows: list[Row], subjects: Sequence[object], stated: list[Details]) -> dict[object, Details]:
    first: dict[object, tuple[Row, Details]] = {}
    for row, subject, details in zip(rows, subjects, stated, strict=True):
        earlier, said = first.setdefault(subject, (row, details))
        if (said.camera, said.taken_at, said.split) != (details.camera, details.taken_at, details.split):
            raise BadInput(f"{row} is about the same file as {earlier}, and says something else.")
    return {subject: details for subject, (_, details) in first.items()}
