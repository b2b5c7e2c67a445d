"""Reads an archive of any format into sheets, each with its image if that is there."""

import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from vision.errors import BadInput
from vision.formats.archive import Archive, is_image
from vision.formats.sheets import MALFORMED, Note, Sheet, Unreadable, cause_of
from vision.formats.source import Source, name_of, shared_tail, split_named
from vision.formats.table import FORMATS, Format, format_named

LABEL_SUFFIXES = (".json", ".xml", ".txt", ".csv", ".tsv", ".odgt", ".jsonl", ".mat")


@dataclass
class Found:
    format: Format
    sheets: list[Sheet]
    notes: list[Note]

    def classes(self) -> dict[str, int]:
        """How many labels each class has, the most first."""
        names = (shape.name for sheet in self.sheets for shape in sheet.shapes if shape.xy)
        return dict(Counter(names).most_common())


def read_labels(
    archive: Archive, format_name: str = "", progress: Callable[[float], object] = float
) -> Found:
    source = Source(archive)
    chosen, files = _recognise(source, format_name)
    sheets: list[Sheet] = []
    failures = []
    for done, file in enumerate(files):
        progress(done / len(files))
        try:
            sheets += list(chosen.read(source, file))
        except MALFORMED as error:
            if isinstance(error, BadInput) and not isinstance(error, Unreadable):
                raise
            failures.append(Note("skipped", file, cause_of(error)))
    if not sheets:
        first = [*failures, *source.notes, Note("skipped", files[0], "It lists no images.")][0]
        raise BadInput(f"{first.file} cannot be read as {chosen.title}. {first.why}")
    source.used.update(files)
    sheets = _merged([_located(sheet, source) for sheet in sheets])
    if not archive.only:
        sheets += _unlabelled(sheets, source)
        seen = source.used | {sheet.path for sheet in sheets}
        for name in archive.names:
            if name not in seen:
                why = "No labels name it." if is_image(name) else f"It holds no {chosen.title} labels."
                source.notes.append(Note("skipped", name, why))
    for sheet in sheets:  # as when a split's own folder is all that is given
        sheet.split = sheet.split or ("" if archive.only else split_named(archive.title.removesuffix(".zip")))
    return Found(chosen, sheets, failures + source.notes)


def _recognise(source: Source, format_name: str) -> tuple[Format, list[str]]:
    archive = source.archive
    candidates = [format_named(format_name)] if format_name else list(FORMATS.values())
    candidates.sort(key=lambda one: not one.of_captions)  # Their files would pass for others' too.
    files: dict[Format, list[str]] = defaultdict(list)
    for name in [archive.only] if archive.only else archive.names:
        if name.lower().endswith(LABEL_SUFFIXES):
            text = "" if name.lower().endswith(".mat") else archive.text(name)
            if claimed := next((one for one in candidates if one.recognises(source, name, text)), None):
                files[claimed].append(name)
    if not files:
        wanted = ", ".join(dict.fromkeys(one.title for one in candidates if not one.read_as))
        raise BadInput(f"{archive.title} holds no labels in a format that is read ({wanted or format_name}).")
    if not all(one.of_captions for one in files):  # COCO comes with both
        for one in [one for one in files if one.of_captions]:
            why = f"It holds captions. To import them, choose the format {one.name}."
            source.used.update(files[one])
            source.notes += [Note("skipped", name, why) for name in files.pop(one)]
    if len(files) > 1:
        held = ", ".join(f"{one.name} ({names[0]})" for one, names in files.items())
        raise BadInput(f"{archive.title} holds labels in several formats: {held}. Choose the format to read.")
    return next(iter(files.items()))


def _located(sheet: Sheet, source: Source) -> Sheet:
    sheet.image, *aliases = (_tidy(name) for name in (sheet.image, *sheet.aliases))
    sheet.aliases = tuple(aliases)
    if not (sheet.path or sheet.sought):
        found = source.images_for(sheet)
        if len(found) > 1:
            why = f"Its name fits {len(found)} images, such as {found[0]} and {found[1]}, so none was taken."
            source.notes.append(sheet.note("noted", why))
        sheet.path = found[0] if len(found) == 1 else None
    if sheet.number is None:
        sheet.split = sheet.split or source.split_of(sheet.path or sheet.image)
    return sheet


def _tidy(name: str) -> str:
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return "/".join(
        part for part in name.strip().replace("\\", "/").split("/") if part not in ("", ".", "..")
    )


def _merged(sheets: list[Sheet]) -> list[Sheet]:
    """One sheet an image. COCO, for one, repeats every person in its file of keypoints."""
    fits: dict[str | None, int] = defaultdict(int)
    for sheet in sheets:
        fits[sheet.path] = max(fits[sheet.path], shared_tail(sheet.path or "", sheet.image))
    by_image: dict[object, Sheet] = {}
    for sheet in sheets:
        if sheet.path and shared_tail(sheet.path, sheet.image) < fits[sheet.path]:
            sheet.path = None  # cam2/a.jpg is missing, and cam1/a.jpg has labels of its own.
        key = sheet.path or (sheet.image, sheet.split, sheet.folder, posixpath.dirname(sheet.file))
        first = by_image.setdefault(key, sheet)
        if first is sheet:
            continue
        known = {(shape.name, shape.text, *shape.xy) for shape in first.shapes}
        for shape in sheet.shapes:
            repeats = (
                "It repeats a label of the same image."
                if (shape.name, shape.text, *shape.xy) in known
                else ""
            )
            group = None if shape.group is None else (id(sheet), shape.group)
            row = f"{shape.row} of {sheet.file}"
            first.shapes.append(replace(shape, row=row, group=group, skip=shape.skip or repeats))
        first.labelled |= sheet.labelled
    return list(by_image.values())


def _unlabelled(sheets: list[Sheet], source: Source) -> list[Sheet]:
    """Images that lie among labelled ones become frames that wait to be labelled."""
    taken = {sheet.path for sheet in sheets if sheet.path}
    folders = {posixpath.dirname(path) for path in taken}
    return [
        Sheet(image, name_of(image), labelled=False, path=image, split=source.split_of(image))
        for image in source.images
        if image not in taken and posixpath.dirname(image) in folders
    ]
