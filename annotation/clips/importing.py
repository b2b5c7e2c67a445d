"""The job that imports clips. All of them appear in one step, or none does."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from django.core.files.storage import default_storage

from annotation.clips import files, work
from annotation.clips.classes import CALM, FIGHT, SKIP, UNLABELLED, Classes
from annotation.clips.layout import Placed, UnknownClasses, is_video, place
from annotation.clips.models import Clip, ClipImport
from annotation.datasets import uploads
from annotation.datasets.table import is_table
from annotation.datasets.work import dataset_of
from annotation.models import Dataset
from footage.files import check_room, remove_folder, scratch_file
from footage.models import suffix_of
from footage.names import name_key, tidy
from jobs.models import Job
from jobs.running import Running
from vision.errors import BadInput
from vision.formats.archive import OTHER_ARCHIVES, Archive, Member, open_archive

MAX_CLIPS = 20_000
MAX_NAME_LENGTH = 500
LABELS = {FIGHT: True, CALM: False, UNLABELLED: None}


class Source(NamedTuple):
    archive: Archive
    name: str


def run_import(job: Running) -> None:
    row = ClipImport.objects.filter(pk=job.args["row"]).first()
    if row is None or ("paths" in job.args and Job.objects.filter(pk=job.id, attempt__gt=1).exists()):
        raise BadInput("The import was stopped, and imported nothing. Start it again.")
    if row.report:  # An attempt may have been lost just after its commit.
        return
    folder = f"clips/{row.pk}"
    _clear(folder)
    try:
        with ExitStack() as stack:
            _Import(job, row, folder).run(stack)
    except BaseException as problem:
        if ClipImport.objects.filter(pk=row.pk).exclude(report=None).first() is None:
            _clear(folder)
        if isinstance(problem, UnknownClasses):
            ClipImport.objects.filter(pk=row.pk).update(unknown=problem.names)
        raise


def _clear(folder: str) -> None:
    with suppress(FileNotFoundError):
        remove_folder(folder)


class _Import:
    def __init__(self, job: Running, row: ClipImport, folder: str) -> None:
        self.job, self.row, self.folder = job, row, folder
        self.notes: list[dict[str, str]] = []

    def run(self, stack: ExitStack) -> None:
        title, sources = self._from_paths(stack) if "paths" in self.job.args else self._from_upload(stack)
        videos = [path for path in sources if is_video(path)]
        if not 0 < len(videos) <= MAX_CLIPS:
            raise BadInput(f"{title} holds {len(videos):,} videos, and an import takes 1 to {MAX_CLIPS:,}.")
        tables = {path: archive.text(name) for path, (archive, name) in sources.items() if is_table(path)}
        placed, remarks = place(title, videos, tables, Classes(self.row.map))
        for file, why in remarks:
            self._note("noted", file, why)
        for path in sources.keys() - {*videos, *tables}:
            self._note("noted", path, "It is not a video or a CSV.")
        check_room(sum(sources[path].archive.size(sources[path].name) for path in videos))
        dataset = self._dataset()
        held = set(dataset.clips.values_list("checksum", flat=True)) if dataset.pk else set()
        clips: dict[str, Clip] = {}
        for done, path in enumerate(videos):
            self.job.progress(done / len(videos))
            try:
                self._read(path, partial(Archive.read, *sources[path]), placed[path], clips, held)
            except BadInput as problem:
                self._note("skipped", path, str(problem))
        if not clips:
            raise BadInput("No clip can be imported. {file}: {why}".format(**self.notes[-1]))
        with self.job.commit():
            self._store(list(clips.values()))

    def _from_paths(self, stack: ExitStack) -> tuple[str, dict[str, Source]]:
        paths = [Path(path) for path in self.job.args["paths"]]
        main, *tables = (stack.enter_context(open_archive(path)) for path in paths)
        sources = {name: Source(main, name) for name in ([main.only] if main.only else main.names)}
        for table in tables:
            if not (table.only and is_table(table.only)):
                raise BadInput(f"{table.title} is not a CSV file.")
            sources[table.only] = Source(table, table.only)
        return main.title.removesuffix(".zip"), sources

    def _from_upload(self, stack: ExitStack) -> tuple[str, dict[str, Source]]:
        loose, sources = [], dict[str, Source]()
        for name, path in sorted(uploads.files_of(self.row).items()):
            if not path.exists() or path.with_suffix(".part").exists():
                self._note("skipped", name, "It did not arrive in full.")
            elif name.lower().endswith((".zip", ".tar", *OTHER_ARCHIVES)):
                packed = stack.enter_context(open_archive(path, name))
                sources |= {f"{name[:-4]}/{inner}": Source(packed, inner) for inner in packed.names}
            else:
                loose.append(Member(name, path.stat().st_size, path.read_bytes))
        archive = Archive("The upload", loose)
        return archive.title, sources | {name: Source(archive, name) for name in archive.names}

    def _dataset(self) -> Dataset:
        """Unsaved if it is new."""
        name = self.job.args.get("dataset_name")
        found = Dataset.objects.filter(key=name_key(name)).first() if name else dataset_of(self.job)
        dataset = found or Dataset(name=name or "", holds=Dataset.Holds.CLIPS)
        dataset.check_holds(Dataset.Holds.CLIPS)
        return dataset

    def _read(
        self, path: str, read: Callable[[], bytes], placed: Placed, clips: dict[str, Clip], held: set[str]
    ) -> None:
        if placed.target in (SKIP, None):
            raise BadInput(f"Its class, “{placed.class_name}”, was to be skipped.")
        content, fight = read(), LABELS[str(placed.target)]
        checksum = hashlib.sha256(content).hexdigest()
        if first := clips.get(checksum):
            if {first.fight, fight} == {True, False}:
                first.fight = None
                raise BadInput(
                    f"It is the same file as {first}, in the other class. That one is left unlabelled."
                )
            raise BadInput(f"It is the same file as {first}.")
        name = tidy(path)[-MAX_NAME_LENGTH:]
        clip = Clip(name=name, origin=Clip.Origin.IMPORTED, checksum=checksum, fight=fight)
        clip.group, clip.split = placed.group, placed.split
        if checksum not in held and not self.job.args.get("preview"):
            with scratch_file(suffix_of(path)) as file:
                file.write_bytes(content)
                files.take(clip, file, self.folder)
        clips[checksum] = clip

    def _store(self, clips: list[Clip]) -> None:
        dataset, row = self._dataset(), self.row
        row.report = self._described(dataset, clips)
        if not self.job.args.get("preview"):
            if dataset.pk is None:
                dataset.save()
            outcomes = Counter(self._merge(dataset, clips))
            row.report |= {key: outcomes[key] for key in ("added", "updated", "unchanged")}
            row.dataset, row.job_id = dataset, self.job.id
            work.prepare(dataset, row.created_by)
            uploads.discard_files(row)
        self.notes.sort(key=lambda note: (note["action"] != "skipped", note["file"]))
        row.report |= {
            "skipped": sum(note["action"] == "skipped" for note in self.notes),
            "notes": self.notes,
        }
        row.save()

    def _merge(self, dataset: Dataset, clips: list[Clip]) -> Iterator[str]:
        held = {clip.checksum: clip for clip in dataset.clips.all()}
        for clip in clips:
            if earlier := held.get(clip.checksum):
                for name in filter(None, (clip.file, clip.picture)):
                    default_storage.delete(name)
                yield self._update(earlier, clip)
            elif clip.file:
                clip.dataset, clip.accepted = dataset, clip.fight is not None
                clip.save()
                yield "added"
            else:
                self._note("skipped", clip.name, "It was deleted from the dataset during the import.")

    def _update(self, earlier: Clip, clip: Clip) -> str:
        before = earlier.fight, earlier.group, earlier.split
        earlier.group, earlier.split = clip.group or earlier.group, clip.split or earlier.split
        if clip.fight not in (None, earlier.fight):
            if earlier.labelled_by_id:
                self._note("noted", clip.name, "Someone has given it the other class here, and that stays.")
            else:
                earlier.fight, earlier.accepted = clip.fight, True
        if before == (earlier.fight, earlier.group, earlier.split):
            return "unchanged"
        earlier.save()
        return "updated"

    @staticmethod
    def _described(dataset: Dataset, clips: list[Clip]) -> dict[str, Any]:
        labels = Counter(clip.fight for clip in clips)
        return {
            "dataset": dataset.name,
            "format": "clips",
            "clips": len(clips),
            **{target: labels[fight] for target, fight in LABELS.items()},
            "sources": len({clip.group for clip in clips if clip.group}),
            "without_source": sum(not clip.group for clip in clips),
            "splits": dict(Counter(clip.split or "none" for clip in clips)),
        }

    def _note(self, action: str, file: str, why: str) -> None:
        self.notes.append({"action": action, "file": file, "why": why})
